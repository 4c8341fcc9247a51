extends Node3D
# Bakes the level, gives the hero its dog, and turns the mouse into the hero's orders.

var _mouse := Vector2.ZERO
var _click: InputEventMouseButton
var _steering := false

@onready var hero := $Hero


func _ready() -> void:
	$Level.bake_navigation_mesh(false)
	$Squad.add($Dog)
	$Squad.follow(hero)


func _unhandled_input(event: InputEvent) -> void:
	if event is InputEventMouse:
		_mouse = event.position
	if event is InputEventMouseButton and event.button_index == MOUSE_BUTTON_LEFT:
		_steering = event.pressed and not event.shift_pressed
		if event.pressed:
			_click = event


# Physics may only be asked here, so a click waits for the next tick.
func _physics_process(_delta: float) -> void:
	var hit := _pick() if _click or _steering else {}
	if _click and hit and hit.collider.is_in_group("chests"):
		_steering = false
		hero.open(hit.collider)
	elif hit:
		hero.walk_to(hit.position, _click != null and _click.shift_pressed)
		$Marker.position = hit.position
		$Marker.material_override.albedo_color = Color.WHITE
		$Marker.show()
	_click = null
	var left := get_tree().get_node_count_in_group("chests")
	%Hud.show_status("Chests left: %d" % left if left else "All the chests are open")


func _pick() -> Dictionary:
	var from: Vector3 = $Camera.project_ray_origin(_mouse)
	var to: Vector3 = from + $Camera.project_ray_normal(_mouse) * 100.0
	return get_world_3d().direct_space_state.intersect_ray(
		PhysicsRayQueryParameters3D.create(from, to, 1)
	)


func _on_hero_finished(success: bool) -> void:
	$Marker.visible = not success
	$Marker.material_override.albedo_color = Color.RED
