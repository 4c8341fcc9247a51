class_name EnemyState
extends Node
## Saves each state of the sample these two lines. A state needs no base class: any node will do.

## The machine fills this in.
var fsm: CustomStateMachine

@onready var enemy: Enemy = owner
