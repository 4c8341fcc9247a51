extends WitsAction
## Takes aim at its target, holds that aim for a last moment, and lets fly.

const ARROW := preload("../../combat/arrow.tscn")

@export var track_time := 0.5
@export var hold_time := 0.3

var fsm: CustomStateMachine
var agent: Npc

@onready var _telegraph: Sweep = %Telegraph


func run() -> void:
	agent.model.play(&"aim")
	_telegraph.play(track_time + hold_time)
	await fsm.wait(self, track_time)
	var aim := agent.seen_at - agent.global_position
	await fsm.wait(self, hold_time)
	var arrow: Node3D = ARROW.instantiate()
	arrow.shooter = agent
	arrow.transform = Transform3D(Basis.looking_at(aim), agent.position + Vector3.UP * 1.3)
	agent.add_sibling(arrow)
	agent.model.play(&"rest")


func physics_process(_delta: float) -> void:
	if _telegraph.seconds_left() > hold_time:
		agent.face(agent.seen_at, 0.4)


func exit_state() -> void:
	_telegraph.stop()
