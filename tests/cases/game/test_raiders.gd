extends "game_case.gd"

const OUTSIDE := Vector3(10.5, 0, 13)
const INSIDE := Vector3(18, 0, 11.5)

var camp
var queue


func open_camp(player_at: Vector3, count := 1, properties := {}) -> Array:
	await open_arena(player_at)
	camp = arena.get_node("Level/Camp")
	queue = player.get_node("AttackQueue")
	var raiders := []
	for i in count:
		var at := Vector3(15.5 + 1.6 * i, 0, 6)
		raiders.append(spawn("raider", at, Vector3.BACK, properties.merged({"camp": camp})))
	await ticks()
	return raiders


func test_the_defaults_are_exported():
	var raider = (await open_camp(OUTSIDE))[0]
	check_equal([raider.health, raider.requeue_time, player.damage], [100.0, 5.0, 10.0])
	var exports := {
		raider: ["max_health", "min_idle_time", "max_idle_time", "chase_distance", "requeue_time"],
		camp: ["base_range", "leash_range"],
		player: ["damage"],
	}
	for node in exports:
		var shown = node.get_property_list().filter(func(p): return p.usage & PROPERTY_USAGE_EDITOR)
		for property in exports[node]:
			check(shown.any(func(p): return p.name == property), property)


func test_it_idles_for_a_random_time_then_walks_to_a_random_wander_point():
	var raider = (await open_camp(OUTSIDE, 1, {"min_idle_time": 0.5, "max_idle_time": 1.5}))[0]
	var points = camp.get_node("WanderPoints").get_children()
	var times := []
	var visited := {}
	for i in 10:
		var start := now()
		await enters(raider, "Walk", 1.6)
		times.append(now() - start)
		await enters(raider, "Idle", 8)
		var near = points.filter(
			func(p): return p.global_position.distance_to(raider.position) < 0.5
		)
		if check_equal(near.size(), 1):
			visited[near[0]] = true
	check(times.min() > 0.45 and times.max() - times.min() > 0.2, str(times))
	check(visited.size() >= 3)


func test_they_queue_and_circle_once_the_player_is_within_the_base_range():
	var raiders := await open_camp(Vector3(18, 0, 15.2), 4)
	await wait(1)
	check_equal(queue.get_waiting().size() + queue.get_attackers().size(), 0)
	player.position = Vector3(18, 0, 14.8)
	await ticks(3)
	check(raiders.all(queue.is_queued))
	player.position = INSIDE
	queue.pause_time = 100.0
	await wait(5)
	var waiting = queue.get_waiting()
	check(waiting.size() >= 3)
	var before = waiting.map(func(raider): return raider.position - player.position)
	await wait(1)
	for i in waiting.size():
		check_state(waiting[i], "PreAttack")
		var offset = waiting[i].position - player.position
		check(offset.length() > 1.5 and offset.length() < 4.2, "on the ring: %s" % offset)
		check(offset.angle_to(before[i]) > 0.1, "it circles")


func test_they_strike_one_at_a_time_in_the_order_of_the_queue():
	var raiders := await open_camp(INSIDE, 4)
	await until(func(): return queue.get_attackers().size() > 0, 1, "a first turn")
	var order = queue.get_attackers() + queue.get_waiting()
	var most := [0]
	var all_have_struck := func():
		var attacking = raiders.filter(func(raider): return raider.brain.is_in_state("Attack"))
		most[0] = maxi(most[0], attacking.size())
		return wounds.size() == 4
	await until(all_have_struck, 15, "four hits")
	check_equal(most[0], 1)
	check(wounds.map(func(wound): return wound.attacker) == Array(order))
	check_equal(player.health, player.max_health - 40)


func test_after_its_turn_it_backs_off_for_five_seconds_before_it_queues_again():
	var raider = (await open_camp(INSIDE))[0]
	await enters(raider, "Attack", 2)
	await enters(raider, "PreAttack", 4)
	var start := now()
	await wait(2.5)
	check(gap(raider, player) > 3.5, "it backed off")
	hit(raider)
	await until(func(): return queue.is_queued(raider), 4, "queueing again")
	check_near(now() - start, 5.0, 0.1)


func test_it_chases_a_fleeing_player_only_so_far():
	var raider = (await open_camp(Vector3(18, 0, 6), 1, {"chase_distance": 3.0}))[0]
	await enters(raider, "Attack", 2)
	var start = raider.position
	player.position = Vector3(16, 0, 15)
	await enters(raider, "PreAttack", 2)
	check_near(raider.position.distance_to(start), 3.0, 0.3)
	check(not queue.is_queued(raider))
	check_equal(wounds, [])


func test_drawn_past_the_leash_it_leaves_the_queue_and_walks_home():
	var raider = (await open_camp(INSIDE, 1, {"requeue_time": 0.5}))[0]
	await until(func(): return queue.is_queued(raider), 1)
	var left_at := []
	raider.get_node("Brain/Walk").entered.connect(func(): left_at.append(gap(camp, raider)))
	await walk_through([Vector3(12, 0, 13), Vector3(1, 0, 13.5)], 0.4)
	await enters(raider, "Walk", 8)
	check_near(left_at[0], camp.leash_range, 0.3)
	check(not queue.is_queued(raider))
	await enters(raider, "Idle", 10)
	check(gap(camp, raider) < camp.base_range)


func test_it_does_not_follow_a_player_whom_it_no_longer_sees():
	var raider = (await open_camp(INSIDE))[0]
	await until(func(): return queue.is_queued(raider), 1)
	player.position = Vector3(7, 0, 4)
	await enters(raider, "Walk", 1.5)
	check(gap(camp, raider) < camp.base_range and not queue.is_queued(raider))


func test_a_hit_interrupts_every_living_state():
	var raider = (await open_camp(OUTSIDE, 1, {"requeue_time": 0.5}))[0]
	for state in ["Idle", "Walk", "PreAttack", "Attack", "Hurt"]:
		if state in ["Idle", "Walk"]:
			raider.brain.change_state(state)
		else:
			await enters(raider, state, 8)
		var health = raider.health
		hit(raider)
		check_state(raider, "Hurt")
		check_equal(raider.health, health - 10)
		check(not queue.has_turn(raider))


func test_the_tenth_hit_kills_it_and_the_turn_passes_on():
	var raiders := await open_camp(INSIDE, 2)
	await until(func(): return queue.get_attackers().size() > 0, 1)
	var victim = queue.get_attackers()[0]
	raiders.erase(victim)
	for i in 9:
		hit(victim)
	check_state(victim, "Hurt")
	hit(victim)
	check_state(victim, "Die")
	check(not hit(victim) and not queue.is_queued(victim), "the dead are out of the fight")
	var remains: WeakRef = weakref(victim)
	await enters(raiders[0], "Attack", 1)
	await until(func(): return remains.get_ref() == null, 2, "the body going")


func test_it_keeps_its_target_while_it_circles_two_heroes():
	await open_arena(INSIDE, ["Companion", "Raider1"])
	arena.get_node("Party").stop()
	actor("Companion").brain.stop()
	actor("Companion").position = INSIDE + Vector3(1.5, 0, 0)
	for hero in [player, actor("Companion")]:
		hero.get_node("AttackQueue").pause_time = 100.0
		hero.get_node("AttackQueue").ring_speed = 90.0
	await wait(4)
	var raider = actor("Raider1")
	var target = raider.target
	var has_changed := false
	for i in 40:
		await wait(0.1)
		has_changed = has_changed or raider.target != target
	check(target != null and not has_changed)


func test_it_walks_out_of_the_corner_behind_the_tent():
	await open_arena(OUTSIDE)
	var corner := Vector3(13.96, 0, 0.92)
	var raider = spawn("raider", corner, Vector3.BACK, {"camp": arena.get_node("Level/Camp")})
	raider.brain.stop()
	raider.mover.move_to(Vector3(18, 0, 6))
	await until(func(): return raider.position.distance_to(corner) > 2, 2, "walking out")
