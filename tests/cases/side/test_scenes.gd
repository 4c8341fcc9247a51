extends "side_case.gd"
## Platformers on other kinds of collision, with a brain, and in the debug drawing.

const LEDGE := ["#          #", "#          #", "#          #", "#       ####", "############"]


func test_it_walks_on_a_plane_and_on_lines():
	await build(["", "", "", "#"])
	var plane := StaticBody2D.new()
	var holder: CollisionShape2D = add(CollisionShape2D.new(), plane)
	holder.shape = WorldBoundaryShape2D.new()
	add(plane, course)
	var hill := [Vector2(0, 0), Vector2(50, -30), Vector2(90, -25), Vector2(90, 0)]
	var outline: CollisionPolygon2D = course.add_solid(Vector2.ZERO, hill).get_child(0)
	outline.build_mode = CollisionPolygon2D.BUILD_SEGMENTS
	course.grid.bake()
	var mover := course.add_enemy(Vector2(-50, 0), "capsule")
	await check_trip(mover, Vector2(130, 0))
	await check_trip(mover, Vector2(-50, 0))


func test_it_walks_up_a_one_way_slope_and_under_it():
	await build([" ".repeat(20), "", "", "", "#".repeat(20)])
	var ramp := [Vector2(0, 0), Vector2(96, -64), Vector2(140, -64), Vector2(140, -60)]
	course.add_solid(Vector2(80, 64), ramp + [Vector2(96, -60), Vector2(6, 0)], true)
	course.grid.bake()
	var mover := course.add_enemy(Vector2(20, 64))
	await check_trip(mover, Vector2(200, 0))
	await check_trip(mover, Vector2(160, 64))
	await check_trip(mover, Vector2(20, 64))


func test_it_passes_what_is_not_in_its_mask():
	await build(LEDGE)
	course.add_solid(Vector2(64, 64), Course.box(Rect2(0, -200, 8, 200))).collision_layer = 4
	course.grid.bake()
	var mover := course.add_enemy(Course.foot(1, 3))
	await check_trip(mover, Course.foot(9, 2))
	mover.get_parent().collision_mask |= 4
	await ticks(61)
	await check_no_way(mover, Course.foot(1, 3))


func test_it_rides_a_lift_and_gets_off():
	await build(LEDGE)
	var lift := AnimatableBody2D.new()
	add(CollisionPolygon2D.new(), lift).polygon = Course.box(Rect2(-16, 0, 32, 4))
	lift.position = Vector2(48, 40)
	add(lift, course)
	var mover := course.add_enemy(Vector2(48, 40))
	mover.hold()
	for tick in 30:
		await get_tree().physics_frame
		lift.position += Vector2(0.5, -0.5)
	await ticks(2)
	check_near(mover.get_parent().position, lift.position, 2)
	await check_trip(mover, Course.foot(9, 2))


func test_a_solid_horde_gets_over_a_ledge():
	await build(
		[
			"#%s#" % " ".repeat(30),
			"",
			"",
			"",
			"#%s%s" % [" ".repeat(14), "#".repeat(17)],
			"#".repeat(32)
		]
	)
	var movers := []
	for index in 8:
		movers.append(course.add_enemy(Course.foot(1 + index, 4)))
		movers[-1].get_parent().collision_mask |= Course.BODY_LAYER
		movers[-1].move_to(Course.foot(29, 3))
	await until(func(): return movers.all(func(it): return it.is_finished()), 10)
	for mover in movers:
		check(mover.get_parent().position.x > 300, "it ends at %s" % mover.get_parent().position)


func test_a_task_sends_it_to_a_node():
	await build(LEDGE)
	var body: CharacterBody2D = course.add_enemy(Course.foot(1, 3)).get_parent()
	var brain := CustomStateMachine.new()
	var action: WitsAction = add(WitsAction.new(), brain)
	action.go_to = "spot"
	action.speed_scale = 0.5
	brain.set_value("spot", Course.foot(9, 2))
	var results := []
	action.finished.connect(results.append)
	body.add_child(brain)
	await until(func(): return not results.is_empty(), 5)
	check_equal(results[0], true)
	check_near(body.position, Course.foot(9, 2), 5)


func test_it_is_a_top_down_mover_again_without_side_view():
	await build(LEDGE)
	var mover := course.add_enemy(Course.foot(1, 3))
	await check_trip(mover, Course.foot(3, 3))
	course.grid.free()
	mover.move_to(Vector2(100, 30))
	await until(mover.has_arrived, 2)
	check(mover.get_parent().rotation != 0.0, "it turns again")


func test_the_debug_drawing_shows_the_edges():
	await build(["       ", "       ", "  T-   ", "  H    ", "  H    ", "#######"])
	var overlay: WitsDebugDraw = add(WitsDebugDraw.new())
	overlay.show_nav_grid = true
	course.add_enemy(Course.foot(0, 4))
	await ticks(5)
	for kind in ["floors", "jumps", "drops", "climbs"]:
		var marks: Array = overlay._get_drawing().filter(func(mark): return mark.name == kind)
		check(marks.size() == 1 and marks[0].points.size() > 1, kind)
