@tool
extends RefCounted
# Builds the ready-made characters from plain nodes. Lengths are in metres, and 32 px stand for one.

const WitsEnemyScript := preload("enemy.gd")
const WitsCompanionScript := preload("companion.gd")

const PIXELS := 32.0
const RADIUS := 0.375
const HEIGHT := 1.7
const REACH := 1.5

var _is_3d: bool
var _is_side_view: bool
var _unit: float


func _init(is_3d: bool, is_side_view := false) -> void:
	_is_3d = is_3d
	_is_side_view = is_side_view
	_unit = 1.0 if is_3d else PIXELS


# It wanders, chases and strikes the player, and looks for one that it has lost or heard.
func make_enemy(title: String) -> Node:
	var body := _make_body(title, WitsEnemyScript, Color(0.89, 0.35, 0.3), 3.5)
	body.add_to_group("enemies", true)
	var brain := _add(body, "CustomStateMachine", "Brain")
	_add_senses(body, brain)
	_add_blade(body)
	var think := _add(brain, "WitsSelector", "Think")
	_add(think, "WitsAction", "Die", {"condition": "agent.health <= 0", "method": "die"})
	var attack := _add(think, "WitsAction", "Attack", {"animation": "attack", "stand_still": true})
	attack.condition = "distance(target) < %s" % String.num(REACH * _unit).trim_suffix(".0")
	attack.face_toward = "target"
	attack.keep_checking = false
	_add(think, "WitsAction", "Chase", {"condition": "target != null", "go_to": "target"})
	var investigate := _add(think, "WitsSequence", "Investigate")
	investigate.condition = "last_known_position != null"
	investigate.effect = "last_known_position = null"
	var search := _add(investigate, "WitsAction" if _is_side_view else "WitsSearch", "Search")
	search.time_limit = 8.0
	search.result = WitsTask.RESULT_SUCCESS
	if _is_side_view:
		search.go_to = "last_known_position"
	_add(think, "WitsPatrol", "Patrol", {"speed_scale": 0.5})
	return body


func make_companion(title: String) -> Node:
	var body := _make_body(title, WitsCompanionScript, Color(0.3, 0.72, 0.55), 10.0)
	# The player walks through it, and enemies see past it.
	body.collision_layer = 2
	_add(body, "WitsSquad", "Squad", {"teleport_distance": 25.0 * _unit})
	var think := _add(_add(body, "CustomStateMachine", "Brain"), "WitsSelector", "Think")
	var stay := _add(think, "WitsAction", "Stay", {"condition": "agent.stays", "stand_still": true})
	stay.duration = 3600.0
	_add(think, "WitsState", "Follow")
	return body


# The level's grid. It is not a part of a character.
func make_grid() -> Node:
	return _make("WitsNavGrid?", "NavGrid", {"side_view": true} if _is_side_view else {})


func _make_body(title: String, source: Script, color: Color, speed: float) -> Node:
	var body := _make("CharacterBody?", title)
	# A click in the viewport picks the whole character, and not a sensor inside it.
	body.set_meta("_edit_group_", true)
	# A built-in script is saved, copied and undone with its node, and can clash with no file.
	var script := GDScript.new()
	script.source_code = source.source_code.replace("extends Node", "extends " + body.get_class())
	script.resource_name = title
	script.reload()
	body.set_script(script)
	if _is_3d:
		_dress_3d(body, color)
	else:
		_dress_2d(body, color)
	var mover := _add(body, "WitsMover?", "Mover", {"speed": speed * _unit})
	mover.radius = RADIUS * _unit
	mover.idle_gravity = _is_3d or _is_side_view
	if _is_side_view:
		mover.facing_mode = WitsMover2D.FACING_FLIP
		mover.jump_height = 2.5 * _unit
		mover.max_drop = 10.0 * _unit
	return body


func _dress_2d(body: CharacterBody2D, color: Color) -> void:
	var radius := RADIUS * PIXELS
	var outline := PackedVector2Array()
	var shape: Shape2D
	if _is_side_view:
		shape = RectangleShape2D.new()
		shape.size = Vector2(20.0, 2.0 * radius)
		outline = [Vector2(-10, -12), Vector2(10, -12), Vector2(10, 12), Vector2(-10, 12)]
	else:
		body.motion_mode = CharacterBody2D.MOTION_MODE_FLOATING
		shape = CircleShape2D.new()
		shape.radius = radius
		for corner: int in 16:
			outline.append((Vector2.from_angle(TAU * corner / 16.0) * radius).snappedf(0.1))
	_add(body, "CollisionShape2D", "Shape", {"shape": shape})
	var look := _add(body, "Polygon2D", "Look", {"polygon": outline, "color": color})
	var nose := PackedVector2Array([Vector2(1, -5), Vector2(9, 0), Vector2(1, 5)])
	_add(look, "Polygon2D", "Front", {"polygon": nose})


func _dress_3d(body: CharacterBody3D, color: Color) -> void:
	var shape := CapsuleShape3D.new()
	var mesh := CapsuleMesh.new()
	for capsule: Resource in [shape, mesh]:
		capsule.radius = RADIUS
		capsule.height = HEIGHT
	mesh.material = StandardMaterial3D.new()
	mesh.material.albedo_color = color
	_add(body, "CollisionShape3D", "Shape", {"shape": shape, "position": _at(0.0, HEIGHT / 2.0)})
	var look := _add(body, "MeshInstance3D", "Look", {"mesh": mesh})
	look.position = _at(0.0, HEIGHT / 2.0)
	var visor := BoxMesh.new()
	visor.size = Vector3(0.45, 0.14, 0.2)
	_add(look, "MeshInstance3D", "Front", {"mesh": visor, "position": _at(0.3, 0.5)})


func _add_senses(body: Node, brain: Node) -> void:
	var eyes := _add(body, "WitsSightSensor?", "Eyes", {"state_machine": brain})
	eyes.position = _at(0.0, 1.4)
	eyes.radius = 10.0 * _unit
	eyes.fov_degrees = 160.0 if _is_side_view else 110.0
	eyes.close_radius = 2.0 * _unit
	# So it keeps sight of a player who runs round it.
	eyes.keep_fov_margin = 180.0
	eyes.keep_radius_margin = 3.0 * _unit
	if _is_side_view:
		eyes.see_through_platforms = true
	var ears := _add(body, "WitsHearingSensor?", "Ears", {"state_machine": brain})
	ears.position = eyes.position
	ears.position_key = "last_known_position"
	var skin := _add(body, "WitsHitSensor?", "Skin")
	for sensor: Node in [ears, skin]:
		sensor.ignored_groups = ["enemies"]


func _add_blade(body: Node) -> void:
	var blade := _add(body, "WitsHitBox?", "Blade", {"position": _at(REACH * 0.6, 0.9)})
	var length := REACH * 0.8 * _unit
	var shape: Resource = ClassDB.instantiate("BoxShape3D" if _is_3d else "RectangleShape2D")
	_add(blade, "CollisionShape?", "Shape", {"shape": shape})
	var look := _add(blade, "MeshInstance3D" if _is_3d else "Polygon2D", "Look", {"visible": false})
	if _is_3d:
		shape.size = Vector3(0.8, 1.2, length)
		look.mesh = BoxMesh.new()
		look.mesh.size = Vector3(0.08, 0.08, length)
	else:
		shape.size = Vector2(length, 24.0)
		look.polygon = [Vector2(-length / 2, -3), Vector2(length / 2, 0), Vector2(-length / 2, 3)]
	var library := AnimationLibrary.new()
	library.add_animation("attack", _make_swing())
	_add(body, "AnimationPlayer", "AnimationPlayer").add_animation_library("", library)


# It winds up, strikes and recovers.
static func _make_swing() -> Animation:
	var swing := Animation.new()
	swing.length = 1.0
	for path: String in ["Blade:active", "Blade/Look:visible"]:
		var track := swing.add_track(Animation.TYPE_VALUE)
		swing.track_set_path(track, path)
		swing.value_track_set_update_mode(track, Animation.UPDATE_DISCRETE)
		for time: float in [0.0, 0.3, 0.5]:
			swing.track_insert_key(track, time, time == 0.3)
	return swing


# A place on a character. In 2D the origin is its middle, and in 3D it is between its feet.
func _at(ahead: float, up: float) -> Variant:
	if _is_3d:
		return Vector3(0.0, up, -ahead)
	return Vector2(ahead * PIXELS, 0.0)


func _add(parent: Node, type: String, title: String, settings := {}) -> Node:
	var node := _make(type, title, settings)
	parent.add_child(node)
	return node


# A question mark in `type` stands for 2D or 3D.
func _make(type: String, title: String, settings := {}) -> Node:
	var node: Node = ClassDB.instantiate(type.replace("?", "3D" if _is_3d else "2D"))
	node.name = title
	for property: String in settings:
		node.set(property, settings[property])
	return node
