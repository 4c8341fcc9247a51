@tool
extends "editor_case.gd"
## Real drags of the sensors' handles, and the grid preview, in either view.

var is_3d := false
var unit := 32.0


func test_dragging_the_rim_sets_the_radius_and_undo_takes_it_back():
	var sensor = await _open_sensor("Range")
	await drag(_pixel(sensor, 0, 2), _pixel(sensor, 0, 3))
	check_near(sensor.radius, 3 * unit, unit / 20)
	await press(KEY_Z | KEY_MASK_CTRL)
	check_equal(sensor.radius, 2 * unit)
	check(not history().has_undo(), "the drag was one step")
	history().redo()
	check_near(sensor.radius, 3 * unit, unit / 20)


func test_either_edge_of_a_cone_sets_the_whole_angle():
	var sensor = await _open_sensor("Sight")
	await drag(_pixel(sensor, 45, 1.6), _pixel(sensor, 70, 2))
	check_near(sensor.fov_degrees, 140, 2)
	await drag(_pixel(sensor, -70, 1.6), _pixel(sensor, -30, 1))
	check_near(sensor.fov_degrees, 60, 2)
	check_equal(sensor.radius, 2 * unit)
	history().undo()
	check_near(sensor.fov_degrees, 140, 2)


func test_handles_follow_the_forward_axis_and_a_turn_but_not_a_scale():
	var sensor = await _open_sensor("Fov")
	sensor.forward_axis = sensor.FORWARD_MINUS_X
	sensor.close_radius = 1.2 * unit
	sensor.get_parent().rotation += Vector3.UP * 0.5 if is_3d else 0.5
	sensor.get_parent().scale *= 3
	await frames()
	await drag(_pixel(sensor, 180, 1.2), _pixel(sensor, 180, 1.5))
	check_near(sensor.close_radius, 1.5 * unit, unit / 20)
	await drag(_pixel(sensor, 0, 2), _pixel(sensor, 0, 2.5))
	check_near(sensor.radius, 2.5 * unit, unit / 20)


func test_a_right_click_cancels_a_drag():
	var sensor = await _open_sensor("Sight")
	var to := _pixel(sensor, 0, 3)
	_move_mouse(_pixel(sensor, 0, 2), Vector2.ZERO, 0)
	_press_mouse(_pixel(sensor, 0, 2), MOUSE_BUTTON_LEFT, true)
	_move_mouse(to, Vector2.ONE, MOUSE_BUTTON_MASK_LEFT)
	check_near(sensor.radius, 3 * unit, unit / 20)
	await click(to, MOUSE_BUTTON_RIGHT)
	_press_mouse(to, MOUSE_BUTTON_LEFT, false)
	await frames()
	check_equal(sensor.radius, 2 * unit)
	check(not history().has_undo())


func test_a_selected_grid_shows_its_walls_and_follows_an_edit():
	var scene = _make("Node")
	scene.name = "Level"
	var wall = add(_make("StaticBody"), scene)
	wall.name = "Wall"
	var holder = add(_make("CollisionShape"), wall)
	holder.shape = BoxShape3D.new() if is_3d else RectangleShape2D.new()
	holder.shape.size = (Vector3.ONE if is_3d else Vector2.ONE) * 1.8 * unit
	var grid = add(_make("WitsNavGrid"), scene)
	grid.name = "Grid"
	grid.cell_size = unit
	grid.require_floor = false
	grid.bounds = Rect2(Vector2.ONE * -8 * unit, Vector2.ONE * 16 * unit)
	scene = await open_new(scene)
	var stored := _stored_names(scene)
	var preview = find_part("gizmos/gizmos.gd").preview
	await select(scene.get_node("Grid"))
	check_equal(_span(preview.parts.walls), [-unit, unit])
	check_equal(_span(preview.parts.edges), [-8 * unit, 8 * unit])

	var undo := EditorInterface.get_editor_undo_redo()
	var moved = (Vector3.RIGHT if is_3d else Vector2.RIGHT) * 3 * unit
	undo.create_action("Move")
	undo.add_do_property(scene.get_node("Wall"), "position", moved)
	undo.add_undo_property(scene.get_node("Wall"), "position", moved * 0)
	undo.commit_action()
	await preview.changed
	check_equal(_span(preview.parts.walls), [2 * unit, 4 * unit])
	history().undo()
	check_equal(_stored_names(scene), stored, "nothing is written to the scene")
	await select(scene)
	check_equal(preview.parts, {})


func test_selecting_a_grid_with_nothing_to_bake_prints_nothing():
	var scene = _make("Node")
	scene.name = "Level"
	add(_make("WitsNavGrid"), scene)
	scene = await open_new(scene)
	await select(scene.get_child(0))
	check_equal(take_errors(), [])


func _make(kind: String):
	return ClassDB.instantiate(kind + ("3D" if is_3d else "2D"))


func _open_sensor(kind: String):
	var scene = _make("Node")
	scene.name = "Level"
	scene.position = Vector3.ZERO if is_3d else Vector2(300, 300)
	add(_make("Wits%sSensor" % kind), scene).radius = 2 * unit
	var sensor := (await open_new(scene)).get_child(0)
	EditorInterface.set_main_screen_editor("3D" if is_3d else "2D")
	await select(sensor)
	return sensor


## Where the editor's window shows a point of the sensor's level plane.
func _pixel(sensor, degrees: float, distance: float) -> Vector2:
	var ahead = Vector3.RIGHT if is_3d else Vector2.RIGHT
	if sensor.has_method("get_forward"):
		ahead = sensor.get_forward()
	var angle := deg_to_rad(degrees)
	var way = ahead.rotated(Vector3.UP, angle) if is_3d else ahead.rotated(angle)
	return _pixel_of(sensor.global_position + way * distance * unit)


func _pixel_of(point) -> Vector2:
	if is_3d:
		var view := EditorInterface.get_editor_viewport_3d()
		return view.get_parent().global_position + view.get_camera_3d().unproject_position(point)
	var canvas := EditorInterface.get_editor_viewport_2d()
	return canvas.get_parent().global_position + canvas.global_canvas_transform * point


func _span(points) -> Array:
	var across := Array(points).map(func(point): return snappedf(point.x, 0.01))
	return [across.min(), across.max()]


func _stored_names(scene: Node) -> PackedStringArray:
	var packed := PackedScene.new()
	packed.pack(scene)
	return packed._bundled.names
