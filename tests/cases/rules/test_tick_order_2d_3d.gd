extends "rule_case.gd"
## Movers run after the game's own scripts.

const PRIORITIES := [-2147483648, -1, 0, 1, 1_000_000, 2147483647]


class Watcher:
	extends Node
	var seen

	func _physics_process(_delta):
		seen = get_parent().position


func test_movers_run_after_a_script_of_any_priority():
	for s in stages():
		for priority in PRIORITIES:
			# A child of the root that is added late comes after all others of its priority.
			var body = add(s.make("Node"), get_tree().root)
			var watcher = add(Watcher.new(), body)
			watcher.process_physics_priority = priority
			add_mover(s, body).move_to(s.at(100))
			await ticks(3)
			var before = body.position
			await ticks()
			check(body.position != before, "it moves")
			check_equal(watcher.seen, before, "at priority %d:" % priority)
			body.free()


func test_a_mover_moves_an_animatable_body():
	for s in stages():
		for synced in [true, false]:
			var lift = s.body(0, 0, "AnimatableBody")
			lift.sync_to_physics = synced
			var mover = add_mover(s, lift)
			# A goal to the side makes it turn as it walks. The way takes half a second.
			mover.move_to(s.at(0, 4))
			await until(mover.has_arrived, 0.7, "the arrival, with sync_to_physics %s" % synced)
			await ticks(2)
			check_near(lift.position, s.at(0, 4), 0.3 * s.unit)
			lift.free()
