extends "res://cases/debug/drawing_cases.gd"


func _init():
	is_3d = true


func test_an_orthogonal_camera_is_followed_too():
	camera.set_orthogonal(30, 0.1, 100)
	stage.sensor("Range")
	await settle()
	var ring: Dictionary = drawn("range")[0]
	check_near(ring.pixels[5], pixel_of(ring.points[5]), 0.1)


func test_nothing_is_drawn_behind_the_camera_or_without_one():
	stage.sensor("Range")
	stage.put(WitsSmartObject3D.new())
	camera.look_at(camera.position * 2)
	await settle()
	check_equal(overlay._get_drawing(), [])
	camera.free()
	await settle()
	check_equal(overlay._get_drawing(), [])
