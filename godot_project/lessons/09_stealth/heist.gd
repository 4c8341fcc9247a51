extends Node2D
## The rules: fetch the gem and bring it to the stairs, without being caught.

var has_gem := false:
	set(value):
		has_gem = value
		$Gem.visible = not value
		$Thief/Loot.visible = value


func _ready() -> void:
	%Frame.show_status("Fetch the gem")


func _on_gem_body_entered(_thief: Node2D) -> void:
	has_gem = true
	%Frame.show_status("Now back to the stairs")


func _on_stairs_body_entered(_thief: Node2D) -> void:
	if has_gem:
		has_gem = false
		%Frame.show_status("You got away with it! There is another gem")


func _on_guard_caught_thief() -> void:
	has_gem = false
	$Thief.position = $Stairs.position
	get_tree().call_group("guards", "return_to_post")
	%Frame.show_status("Caught! Try again")
