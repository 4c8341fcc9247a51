class_name Menu
extends CanvasLayer
## The start, pause, victory and defeat screen. The game is paused while it shows.

signal restart_requested(autoplay: bool)
signal save_requested
signal load_requested

const LESSONS := "res://lessons/menu.tscn"

@onready var _title: Label = %Title
@onready var _message: Label = %Message
@onready var _play: Button = %Play
@onready var _restart: Button = %Restart


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"restart"):
		restart(false)
	elif event.is_action_pressed(&"save_game") and not visible:
		_on_save_pressed()
	elif event.is_action_pressed(&"load_game") and FileAccess.file_exists(SaveGame.path):
		_on_load_pressed()
	elif event.is_action_pressed(&"pause") and not visible:
		open("Paused", "The enemies will wait.", "Resume")
	elif event.is_action_pressed(&"pause") and _play.visible:
		close()


## Without [param play_text] there is no way back into this round.
func open(title: String, message: String, play_text := "") -> void:
	_title.text = title
	_message.text = message
	_play.text = play_text
	_play.visible = play_text != ""
	_restart.visible = play_text != "Play"
	%Save.visible = play_text == "Resume"
	%Load.visible = FileAccess.file_exists(SaveGame.path)
	show()
	(_play if _play.visible else _restart).grab_focus()
	get_tree().paused = true


func close() -> void:
	hide()
	get_tree().paused = false


func restart(autoplay: bool) -> void:
	close()
	restart_requested.emit(autoplay)


func _on_save_pressed() -> void:
	close()
	save_requested.emit()


func _on_load_pressed() -> void:
	close()
	load_requested.emit()


func _on_lessons_pressed() -> void:
	close()
	get_tree().change_scene_to_file(LESSONS)


func _on_quit_pressed() -> void:
	get_tree().quit()
