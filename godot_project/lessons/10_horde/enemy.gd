extends Node3D
## One of the horde. No script of it runs on every tick: it only gives an order when a state begins.

const Horde := preload("horde.gd")

@onready var horde: Horde = get_parent()
@onready var brain: CustomStateMachine = $Brain
@onready var mover: WitsMover3D = $Mover
