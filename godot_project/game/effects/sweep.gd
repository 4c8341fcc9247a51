class_name Sweep
extends MeshInstance3D
## A mark whose shader runs from start to end, and which then hides: a telegraph or a swoosh.

var _tween: Tween
var _seconds := 0.0


func play(seconds: float) -> void:
	stop()
	show()
	_seconds = seconds
	_set_progress(0.0)
	_tween = create_tween()
	_tween.tween_method(_set_progress, 0.0, 1.0, seconds)
	_tween.tween_callback(hide)


func stop() -> void:
	hide()
	if _tween:
		_tween.kill()


func seconds_left() -> float:
	return _seconds - _tween.get_total_elapsed_time() if visible else 0.0


func _set_progress(progress: float) -> void:
	(material_override as ShaderMaterial).set_shader_parameter(&"progress", progress)
