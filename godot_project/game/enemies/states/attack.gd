extends EnemyState
## Winds up, strikes and recovers. The wind-up is the player's chance to get away.

@export var windup_time := 0.55
@export var recovery_time := 0.6

@onready var _blade: Blade = %Blade
@onready var _telegraph: Sweep = %Telegraph
@onready var _swoosh: Sweep = %Swoosh


func enter_state() -> void:
	enemy.face(enemy.player.global_position)
	enemy.model.play(&"windup")
	_telegraph.play(windup_time)
	# If a hit ends this state meanwhile, the lines after an "await fsm.wait" never run.
	await fsm.wait(self, windup_time)
	enemy.model.play(&"strike")
	_swoosh.play(0.25)
	_blade.swing()
	await fsm.wait(self, recovery_time)
	fsm.send_event(&"done")


func exit_state() -> void:
	_telegraph.stop()
	_blade.stop()
