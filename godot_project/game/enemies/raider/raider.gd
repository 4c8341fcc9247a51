class_name Raider
extends Npc
## One of a band that defends its camp and attacks in turn. Its transitions read these properties.

@export var camp: Camp
@export var min_idle_time := 1.0
@export var max_idle_time := 3.0
## How far it runs after its target on one turn.
@export var chase_distance := 6.0
## How long it waits after its turn before it queues again.
@export var requeue_time := 5.0

## The attack queue that it is in, or null.
var queue: WitsAttackQueue
var has_turn: bool:
	get:
		return is_instance_valid(queue) and queue.has_turn(self)

@onready var rest: Timer = $Rest


func _ready() -> void:
	$Brain/Idle/ToWalk.delay = min_idle_time
	$Brain/Idle/ToWalk.delay_max = max_idle_time
	$Brain/Walk.route = camp.get_node(^"WanderPoints")


## Queues up for its target. Doing so again changes nothing.
func join_queue() -> void:
	var wanted := WitsAttackQueue.find_for(target) if target else null
	if wanted != queue:
		leave_queue()
	queue = wanted
	if queue:
		queue.join(self)


func leave_queue() -> void:
	if is_instance_valid(queue):
		queue.leave(self)
	queue = null


func start_resting() -> void:
	leave_queue()
	rest.start(requeue_time)


func to_save() -> Dictionary:
	return super().merged({"rest": rest.time_left})


func from_save(save: Dictionary) -> void:
	super(save)
	if save.rest > 0.0:
		rest.start(save.rest)
