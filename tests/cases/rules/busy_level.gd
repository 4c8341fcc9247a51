extends Node
## A level in which a crowd walks around walls, looks, thinks and takes turns. It notes all of that.

const RuleCase := preload("rule_case.gd")
const Stage := preload("../senses/stage.gd")

const INTERVAL := 0.2

@export var is_3d := false

var tick := 0
## What happened and on which tick, for each part.
var notes := {movers = [], sensors = [], machines = [], turns = []}
var enemies := []

var _movers := []
var _goal
var _queue: WitsAttackQueue


static func pack(in_3d: bool) -> PackedScene:
	var level := new()
	level.is_3d = in_3d
	var scene := PackedScene.new()
	scene.pack(level)
	level.free()
	return scene


func _notification(what: int):
	if what == NOTIFICATION_SCENE_INSTANTIATED:
		_build()


func _ready():
	for index in enemies.size():
		_movers[index].move_to(_goal)
		_queue.join(enemies[index])


func _physics_process(_delta):
	tick += 1
	_note("movers", enemies.map(func(enemy): return enemy.position))


func _build():
	var s := Stage.new(is_3d)
	s.remove_child(s.level)
	add_child(s.level)
	s.wall(-2, -3, 10)
	s.wall(2, 3, 10)
	RuleCase.add_grid(s)
	_goal = s.at(7)
	_queue = WitsAttackQueue.new()
	s.target(0, 0).add_child(_queue)
	_queue.pause_time = 0.1
	_queue.turn_timeout = 0.2
	_queue.turn_started.connect(func(enemy): _note("turns", enemies.find(enemy)))
	for index in 40:
		var enemy = RuleCase.add_node(s, -10 + (index >> 3) * 1.2, (index & 7) * 1.2 - 4)
		enemies.append(enemy)
		_movers.append(RuleCase.add_mover(s, enemy))
		for kind in ["Range", "Sight"]:
			var sensor = s.sensor(kind, {radius = 4 * s.unit, update_interval = INTERVAL}, enemy)
			sensor.target_entered.connect(func(_target): _note("sensors", [index, kind, true]))
			sensor.target_exited.connect(func(_target): _note("sensors", [index, kind, false]))
		var machine := RuleCase.add_machine(enemy, 0.1, 0.6)
		machine.update_interval = INTERVAL
		machine.random_seed = index + 1
		machine.state_entered.connect(func(_state): _note("machines", index))
	s.free()


func _note(part: String, what):
	notes[part].append([tick, what])
