@tool
extends "gizmo_cases.gd"


func _init():
	is_3d = true
	unit = 1.0


func test_the_upper_edge_sets_the_vertical_angle():
	var sensor = await _open_sensor("Sight")
	sensor.vertical_fov_degrees = 40
	await frames()
	var raised := func(degrees): return Vector3.FORWARD.rotated(Vector3.RIGHT, deg_to_rad(degrees))
	await drag(_pixel_of(raised.call(20) * 1.6), _pixel_of(raised.call(40) * 1.6))
	check_near(sensor.vertical_fov_degrees, 80, 2)


func test_a_sensor_with_no_size_or_direction_draws_without_error():
	var sensor = await _open_sensor("Sight")
	for change in [["fov_degrees", 0], ["fov_degrees", 360], ["radius", 0], ["forward_axis", 0]]:
		sensor.set(change[0], change[1])
		await frames()
	check_equal(take_errors(), [])
