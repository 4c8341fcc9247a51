extends "res://lib/benchmark.gd"
## Platformer chasers against the same bodies only running and falling, and the bake of their jumps.

const Course := preload("res://cases/side/course.gd")
const CHASERS := 500


## Runs until a wall turns it round, and falls off ledges.
class Runner:
	extends CharacterBody2D

	var side := 1.0

	func _physics_process(delta: float):
		if is_on_wall():
			side = get_wall_normal().x
		velocity.x = 120.0 * signf(side)
		if not is_on_floor():
			velocity.y += 980.0 * delta
		move_and_slide()


func run():
	var runners := []
	var chasers := []
	for turn in 3:
		runners.append(await time_bodies(false))
		chasers.append(await time_bodies(true))
	report("%d platformer chasers" % CHASERS, median(runners), median(chasers), "ms", 0.77)
	for size in [Vector2i(200, 30), Vector2i(1000, 60)]:
		await time_bake(size)


func time_bodies(are_chasers: bool) -> float:
	var rows := Course.generate(5, 120)
	# With a floor under the pits, no body falls out of the level and costs nothing.
	rows.append("#".repeat(120))
	var course := Course.new(rows)
	add_child(course)
	await course.grid.baked
	var tiles := course.standing_tiles().filter(func(tile): return tile.y > 10)
	var target := Node2D.new()
	course.add_child(target)
	for index in CHASERS:
		var tile: Vector2i = tiles[index * 7 % tiles.size()]
		var feet := Course.foot(tile.x, tile.y)
		if are_chasers:
			course.add_enemy(feet).follow(target)
		else:
			var body := course.add_body(feet)
			body.set_script(Runner)
			body.set_physics_process(true)
	var bodies := course.find_children("", "CharacterBody2D", false, false)
	var title := "chasers" if are_chasers else "runners"
	var times := []
	# The target changes ends before the chasers get to it, so they keep running and planning.
	for leg in 4:
		var tile: Vector2i = tiles.reduce(
			func(a, b): return a if (a.x < b.x) == (leg % 2 == 0) else b
		)
		target.position = Course.foot(tile.x, tile.y)
		times.append(await time_movement(bodies, title) if leg else await time_frames(10))
	course.free()
	return (times[1] + times[2] + times[3]) / 3


## Bodies that stand still cost less, so a time with many of them would prove nothing.
func time_movement(bodies: Array, title: String) -> float:
	var time := 0.0
	var ways := PackedFloat32Array()
	ways.resize(bodies.size())
	# One who turns round ends where it began, so its way is measured in parts.
	for part in 5:
		var starts := bodies.map(func(body): return body.position)
		time += await time_frames(10) / 5
		for index in bodies.size():
			ways[index] += bodies[index].position.distance_to(starts[index])
	var moved := Array(ways).filter(func(way): return way > Course.TILE).size()
	print("%d of %d %s have moved" % [moved, CHASERS, title])
	if moved < CHASERS * 0.9:
		push_error("Only %d of %d %s have moved." % [moved, CHASERS, title])
	return time


## The baseline of a whole bake is the engine's own building of the tiles' collision. That of an
## edit is the whole bake.
func time_bake(size: Vector2i):
	var course := Course.new(Course.generate(7, size.x, size.y))
	course.grid.auto_bake = false
	var mover := course.add_enemy(Vector2.ZERO)
	var start := Time.get_ticks_usec()
	add_child(course)
	course.layer.update_internals()
	var engine := (Time.get_ticks_usec() - start) / 1000.0
	start = Time.get_ticks_usec()
	course.grid.bake()
	mover.query_distance(Vector2.ZERO, Vector2.ZERO)
	var whole := (Time.get_ticks_usec() - start) / 1000.0
	var edges: int = mover._get_edges().size()
	report("Bake of %d x %d tiles, %d edges" % [size.x, size.y, edges], engine, whole, "ms")
	await course.grid.baked
	await get_tree().process_frame
	var edits := []
	for index in 9:
		var tile := Vector2i(20 + index * 17, size.y - 10)
		course.paint(tile.x, tile.y, "#")
		start = Time.get_ticks_usec()
		course.grid.rebake_region(Rect2(tile * 16, Vector2(16, 16)))
		mover.query_distance(Vector2.ZERO, Vector2.ZERO)
		edits.append((Time.get_ticks_usec() - start) / 1000.0)
	report("One changed tile of %d x %d" % [size.x, size.y], whole, median(edits), "ms")
	course.free()
