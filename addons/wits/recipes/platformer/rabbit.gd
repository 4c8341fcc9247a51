extends CharacterBody2D
# Runs to the farthest place that it can get to before the player.

@export var player: Node2D

var away := WitsFlowField.new()

@onready var mover: WitsMover2D = $Mover


func _ready() -> void:
	away.flee = true
	mover.follow_flow_field(away)


func _physics_process(_delta: float) -> void:
	away.set_goal(player.global_position)
