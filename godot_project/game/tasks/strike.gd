extends WitsAction
## Winds up, strikes and recovers. The wind-up is the victim's chance to get away.

@export var blade: Blade
@export var windup_time := 0.55
@export var recovery_time := 0.6
## The speed at which it throws itself forward with the blow.
@export var lunge := 0.0

# The machine fills these two in.
var fsm: CustomStateMachine
var agent: Npc

@onready var _telegraph: Sweep = blade.get_node(^"Telegraph")
@onready var _swoosh: Sweep = blade.get_node(^"Swoosh")


func run() -> void:
	# After a load, it keeps the aim that it had taken.
	if agent.target and not fsm.is_loading_state():
		agent.face(agent.target.global_position)
	agent.model.play(&"windup")
	_telegraph.play(windup_time)
	# If a hit aborts this task meanwhile, the lines after the "await" never run.
	await fsm.wait(self, windup_time)
	agent.model.play(&"strike")
	agent.shove(agent.forward() * lunge)
	_swoosh.play(0.25)
	blade.swing()
	await fsm.wait(self, recovery_time)


func exit_state() -> void:
	_telegraph.stop()
	blade.stop()
