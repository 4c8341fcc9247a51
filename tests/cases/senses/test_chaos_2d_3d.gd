extends "senses_case.gd"

var _random := RandomNumberGenerator.new()
var _nodes := []
var _deeds_left := 0


func test_handlers_that_do_anything_keep_signals_and_polling_in_step():
	_random.seed = 5
	for s in stages():
		var balances := {}
		_nodes.clear()
		for i in 300:
			_spawn(s, balances)
			_deeds_left = 4
			_meddle(s, null)
			await ticks()
		await ticks(3)
		for id in balances.keys().filter(is_instance_id_valid):
			var sensor = instance_from_id(id)
			if sensor.can_process():
				check_equal(sensor.get_targets().size(), balances[id])
		# Its handlers would go on to meddle with the next stage's nodes.
		s.level.free()


func _spawn(s, balances: Dictionary):
	var agent = s.body(_random.randf_range(-12, 12), _random.randf_range(-12, 12))
	agent.add_to_group("player")
	var sensor = s.sensor(
		KINDS[_random.randi() % 4], {update_interval = _random.randi() % 2 * 0.03}, agent
	)
	var id: int = sensor.get_instance_id()
	balances[id] = 0
	for pair in [[sensor.target_entered, 1], [sensor.target_exited, -1]]:
		pair[0].connect(
			func(_target):
				balances[id] += pair[1]
				_meddle(s, instance_from_id(id))
		)
	_nodes.append_array([agent, sensor])


func _meddle(s, caller):
	_nodes = _nodes.filter(is_instance_valid)
	_deeds_left -= 1
	if _deeds_left < 0:
		return
	var node = _nodes[_random.randi() % _nodes.size()]
	match _random.randi() % 12:
		0:
			if not caller or (node != caller and not node.is_ancestor_of(caller)):
				node.free()
		1:
			node.queue_free()
		2, 3:
			node.reparent(s.put(s.make("Node")))
		4:
			node.remove_from_group("player")
		5:
			node.set("enabled", _random.randi() % 2 == 0)
		6:
			node.set("target_group", ["player", "nobody"][_random.randi() % 2])
		_:
			node.position = s.at(_random.randf_range(-12, 12), _random.randf_range(-12, 12))
