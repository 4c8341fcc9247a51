extends "res://lib/test_case.gd"
## The base of the side-view tests.

const Course := preload("course.gd")
const SIGNALS := ["arrived", "path_failed", "stuck", "target_lost", "jumped", "landed"]

var course: Course


func clean_up():
	Engine.physics_ticks_per_second = 60
	Engine.time_scale = 1.0


func build(rows: PackedStringArray, of_bodies := false):
	if course:
		course.free()
	course = add(Course.new(rows, of_bodies))
	await course.grid.baked
	# A grid cannot be freed while it signals.
	await ticks()


## The names of a mover's signals as they come. `finished` is listed as its result.
func listen(mover: WitsMover2D) -> Array:
	var heard := []
	for signal_name in SIGNALS:
		mover.connect(signal_name, heard.append.bind(signal_name))
	mover.finished.connect(heard.append)
	return heard


## Sends it to [param goal], and checks that it then stands there.
func check_trip(mover: WitsMover2D, goal: Vector2, seconds := 10.0) -> bool:
	mover.move_to(goal)
	await until(mover.is_finished, seconds, "the trip to %s" % goal)
	var body: CharacterBody2D = mover.get_parent()
	return (
		check(mover.has_arrived(), "status %d at %s" % [mover.get_status(), body.position])
		and check_near(body.global_position, goal, mover.stop_distance + 1.0)
		and check(body.is_on_floor(), "it is on the floor")
	)


func check_no_way(mover: WitsMover2D, goal: Vector2, seconds := 10.0) -> bool:
	mover.move_to(goal)
	await until(mover.is_finished, seconds, "the trip to %s" % goal)
	return check_equal(mover.get_status(), WitsMover2D.STATUS_NO_PATH, "status")
