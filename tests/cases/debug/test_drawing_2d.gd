extends "res://cases/debug/drawing_cases.gd"


func test_a_sensor_in_a_canvas_layer_moves_with_that_layer():
	var layer: CanvasLayer = add(CanvasLayer.new(), stage)
	layer.offset = Vector2(400, 500)
	var sensor = stage.sensor("Fov", {}, add(Node2D.new(), layer))
	await settle()
	check_near(drawn("cone")[0].pixels[0], sensor.get_global_transform_with_canvas().origin)
