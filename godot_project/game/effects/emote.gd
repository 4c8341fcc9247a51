extends Label3D
## A sign that pops up over an enemy's head.

var _tween: Tween


func pop(sign_text: String) -> void:
	text = sign_text
	scale = Vector3.ONE * 0.2
	show()
	if _tween:
		_tween.kill()
	_tween = create_tween()
	_tween.tween_property(self, ^"scale", Vector3.ONE, 0.15).set_trans(Tween.TRANS_BACK)
	_tween.tween_callback(hide).set_delay(0.9)
