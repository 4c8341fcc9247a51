extends "game_case.gd"

const YARD := Vector3(-3, 3, -24)

var sapper
var states: Array


func open_yard():
	await open_arena(YARD)
	sapper = spawn("sapper", Vector3(-11, 3, -27))
	states = record_states(sapper)


func smash(supply: String):
	var stand = arena.get_node("Level/Supplies/%s/Stand" % supply)
	check(WitsHitSensor3D.deliver_hit(stand, player, 10, stand.global_position))


func shows(plan: String, seconds: float):
	await until(func(): return sapper.get_node("PlanSign").text == plan, seconds, plan)


func test_it_fetches_a_keg_lights_it_and_throws_it():
	await open_yard()
	await shows("Take Keg > Light Fuse > Throw", 0.5)
	await shows("Light Fuse > Throw", 3)
	await ticks()
	check(sapper.get_node("Keg").visible and not sapper.get_node("Fuse").visible)
	await until(func(): return wounds.size() > 0, 6, "the blast")
	check_equal(wounds[0].damage, 25)
	await shows("Take Keg > Light Fuse > Throw", 1)


func test_it_takes_a_pick_when_the_fire_is_put_out_on_its_way_there():
	await open_yard()
	await enters(sapper, "LightFuse", 4)
	smash("Brazier")
	await shows("Take Pick > Hack", 2)
	await until(func(): return wounds.size() > 0, 9, "a blow")
	check_equal(wounds[0].damage, 14)
	check(sapper.get_node("Pick").visible and not sapper.get_node("Keg").visible)
	check("Throw" not in states)


func test_it_fetches_no_keg_that_it_could_not_light():
	await open_yard()
	smash("Brazier")
	await shows("Take Pick > Hack", 0.5)
	check("TakeKeg" not in states)


func test_it_kicks_when_every_other_way_is_spoiled():
	await open_yard()
	await enters(sapper, "TakeKeg", 1)
	smash("Powder")
	await enters(sapper, "TakePick", 2)
	smash("Rack")
	await shows("Kick", 4)
	await until(func(): return wounds.size() > 0, 5, "a kick")
	check_equal(wounds[0].damage, 5)
