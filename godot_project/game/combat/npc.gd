class_name Npc
extends Fighter
## A fighter with a brain and a mover: any enemy, or the companion.
## It knows nobody. All that it knows is what its sensors have told its brain.

## Whom it senses now, or null.
var target: Node3D:
	get:
		return brain.get_value(&"target")

## Where it sees its target, or last saw it. Infinitely far away if it never has.
var seen_at: Vector3:
	get:
		return brain.get_value(&"seen_at", Vector3.INF)

@onready var brain: CustomStateMachine = $Brain
@onready var mover: WitsMover3D = $Mover


func shove(speed: Vector3) -> void:
	mover.push(speed)


func to_save() -> Dictionary:
	return super().merged({"brain": brain.save_state()})


func from_save(save: Dictionary) -> void:
	super(save)
	brain.load_state(save.brain)


func _die() -> void:
	mover.keep_apart = false
	super()
