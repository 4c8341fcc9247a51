class_name Raider
extends Enemy
## One of a band that defends its camp and attacks in turn.

@export var camp: Camp
@export var min_idle_time := 1.0
@export var max_idle_time := 3.0
## How far it runs after the player on one turn.
@export var chase_distance := 6.0
## How long it waits after its turn before it queues again.
@export var requeue_time := 5.0

@onready var rest: Timer = $Rest


func _ready() -> void:
	var idle_over: WitsTransition = $Brain/Idle/ToWalk
	idle_over.delay = min_idle_time
	idle_over.delay_max = max_idle_time


## Keeps the values up to date that the conditions of its transitions read.
func _physics_process(delta: float) -> void:
	super(delta)
	brain.set_value(&"intruder", camp.distance_to(player) <= camp.base_range)
	brain.set_value(&"give_up", camp.distance_to(self) > camp.leash_range or player.health <= 0.0)
	brain.set_value(&"my_turn", player.attack_queue.has_turn(self))


func _die() -> void:
	player.attack_queue.leave(self)
	super()
