extends "test_body_3d.gd"


func _init():
	is_3d = false


func test_a_body_in_grounded_mode_does_not_ride_the_player():
	var player := add_character(0, 1.2)
	var mover := add_mover(add_character(0, 0))
	mover.speed = 50
	mover.follow(player)
	await ticks(60)
	var fastest := 0.0
	for i in 60:
		await get_tree().physics_frame
		var before: Vector2 = mover.get_parent().position
		player.velocity = Vector2(0, 200)
		player.move_and_slide()
		await get_tree().process_frame
		fastest = maxf(fastest, before.distance_to(mover.get_parent().position) * 60)
	check_near(fastest, 50, 1)
	check_equal(mover.get_parent().motion_mode, CharacterBody2D.MOTION_MODE_GROUNDED)


func test_flip_mirrors_what_the_body_carries_but_not_its_shape_or_its_label():
	var body := add_character(0, 0)
	var sprite: Sprite2D = add(Sprite2D.new(), body)
	var muzzle: Marker2D = add(Marker2D.new(), sprite)
	var eyes: Node2D = add(WitsSightSensor2D.new(), body)
	var label: Label = add(Label.new(), body)
	sprite.position.x = 2
	muzzle.position = Vector2(10, -3)
	var mover := add_mover(body)
	mover.facing_mode = mover.FACING_FLIP
	mover.move_to(at(-9, 0))
	await ticks(2)
	check_near(muzzle.global_position - body.position, Vector2(-12, -3))
	check_near(eyes.global_transform.x, Vector2.LEFT)
	check_equal([label.scale, body.get_child(0).scale], [Vector2.ONE, Vector2.ONE])
	check_near(mover.get_local_velocity(), at(4, 0), 0.01)
	var copy: Node2D = add(body.duplicate(0))
	copy.position.y = 500
	copy.get_child(-1).move_to(at(9, 15))
	await ticks(2)
	check(sprite.flip_h and not copy.get_child(1).flip_h, "a copy turns back by itself")
	check_near(copy.get_child(1).get_child(0).global_position - copy.position, Vector2(12, -3))
