extends "brain_case.gd"
## Awkward values in db and in saves.

const Ally := preload("ally.gd")


func test_an_array_typed_with_a_script_keeps_its_type():
	var fsm := spawn(build(["A"]))
	var allies: Array[Ally] = [add(Ally.new()), null]
	var probes: Array[Probe] = [fsm.get_node("A")]
	fsm.db = {allies = allies, probes = probes}
	var twin := spawn(build(["A"]))
	check(twin.load_state(JSON.parse_string(JSON.stringify(fsm.save_state()))))
	check(twin.db.allies == allies and twin.db.allies.is_same_typed(allies))
	check_equal(twin.db.probes, [twin.get_node("A")])


func test_a_node_that_no_longer_fits_its_array_loads_as_null():
	var fsm := spawn(build(["A"]))
	var allies: Array[Ally] = [add(Ally.new())]
	fsm.db.allies = allies
	var saved := fsm.save_state()
	allies[0].set_script(null)
	check(fsm.load_state(saved))
	check_warning("load as null")
	check_equal(fsm.db.allies, [null])


func test_values_that_contain_themselves_hang_nothing():
	var fsm := build(["A", "B"])
	link(fsm, "A", "B", {condition = "first == second or table == first"})
	for key in ["first", "second"]:
		fsm.db[key] = []
		fsm.db[key].append_array([fsm.db[key], fsm.db[key]])
	fsm.db.table = {a = fsm.db, b = fsm.db}
	fsm.db.n = 1
	spawn(fsm).change_state("A", fsm.db.table)
	await ticks(2)
	check_trace("-A +A")
	var saved := fsm.save_state()
	check_warning('"first"', '"second"', '"table"', "a payload", "contains itself")
	var twin := spawn(build(["A", "B"]))
	check(twin.load_state(saved))
	check_equal(twin.db, {n = 1})
	check(fsm.load_state(saved))
	twin.initial_values = fsm.db
	check_error("contains itself")
	for key in ["first", "second", "table"]:
		fsm.db[key].clear()


func test_a_save_that_contains_itself_is_refused():
	var fsm := spawn(build(["A"]))
	var saved := fsm.save_state()
	saved.values = [saved, saved]
	check(not fsm.load_state(saved))
	check_error("contains itself")
	saved.clear()


func test_values_are_saved_up_to_the_limits():
	var fsm := spawn(build(["A"]))
	var deep = 1
	for level in 24:
		deep = {level: deep}
	fsm.db = {fits = deep, too_deep = [deep], too_many = range(200_001), after = 1}
	var text := JSON.stringify(fsm.save_state())
	check_warning('"too_deep"', '"too_many"')
	var twin := spawn(build(["A"]))
	check(twin.load_state(JSON.parse_string(text)))
	check_equal(twin.db, {fits = deep, after = 1})
