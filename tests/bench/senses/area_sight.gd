extends Area3D
## The baseline: a sight sensor as a careful GDScript user would write it.

signal target_entered(target: Node3D)
signal target_exited(target: Node3D)

const RADIUS := 12.0
const COSINE := cos(PI / 4.0)

var _near: Array[Node3D] = []
var _seen: Array[Node3D] = []
var _ray := PhysicsRayQueryParameters3D.new()

@onready var _space := get_world_3d().direct_space_state


func _ready() -> void:
	_ray.collision_mask = 1
	_ray.hit_from_inside = true
	body_entered.connect(_on_body_entered)
	body_exited.connect(_on_body_exited)
	set_physics_process(false)


func _physics_process(_delta: float) -> void:
	var eye := global_transform
	var forward := -eye.basis.z
	_ray.from = eye.origin
	for target in _near:
		var place := target.global_position
		var offset := place - eye.origin
		var distance := offset.length()
		var sees := distance <= RADIUS and offset.dot(forward) >= COSINE * distance
		if sees:
			_ray.to = place
			sees = _space.intersect_ray(_ray).is_empty()
		if sees == _seen.has(target):
			continue
		if sees:
			_seen.append(target)
			target_entered.emit(target)
		else:
			_seen.erase(target)
			target_exited.emit(target)


func get_targets() -> Array[Node3D]:
	return _seen


func _on_body_entered(body: Node3D) -> void:
	_near.append(body)
	set_physics_process(true)


func _on_body_exited(body: Node3D) -> void:
	_near.erase(body)
	set_physics_process(not _near.is_empty())
	if _seen.has(body):
		_seen.erase(body)
		target_exited.emit(body)
