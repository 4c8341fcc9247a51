extends "game_case.gd"

var warlord
var states: Array


func open_court():
	await open_arena(Vector3(16, 3, -22))
	warlord = spawn("warlord", Vector3(16, 3, -28))
	states = record_states(warlord)


func test_each_third_of_its_health_brings_a_roar_and_other_attacks():
	await open_court()
	var attacks := ["Cleave", "Charge", "Barrage", "Rush"]
	for expected in [["Cleave"], ["Charge"], ["Barrage", "Rush"]]:
		wounds.clear()
		await wait(7)
		check_equal(attacks.filter(func(attack): return attack in states), expected)
		check(wounds.size() >= 2, "%s hurts: %s" % [expected, wounds])
		hit(warlord, warlord.max_health / 3 - 1)
		await wait(2.5)
		check(not warlord.brain.is_in_state("Roar"), "no roar just short of a third")
		states.clear()
		hit(warlord, 1.01)
		await enters(warlord, "Die" if "Rush" in expected else "Roar", 2)
		states.clear()
		player.position = Vector3(16, 3, -22)


func test_a_new_phase_waits_for_the_swing_and_skips_none():
	await open_court()
	await enters(warlord, "Cleave", 3)
	hit(warlord, warlord.max_health * 0.8)
	await until(func(): return wounds.size() > 0, 1, "the swing landing")
	check_equal(wounds[0].damage, 18)
	await enters(warlord, "Phase3", 7)
	check_equal(states.count("Roar"), 2)
	check(warlord.get_node("Fury").visible)


func test_a_charge_can_be_sidestepped():
	await open_court()
	warlord.brain.set_value(&"phase", 2)
	await enters(warlord, "Charge", 1)
	await wait(0.3)
	player.position.x += 2.5
	await enters(warlord, "Pant", 2)
	check(warlord.position.z > -22, "it ran past")
	check_equal(wounds, [])
