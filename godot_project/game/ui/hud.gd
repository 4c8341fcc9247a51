class_name Hud
extends CanvasLayer
## Health, the count of enemies, and a caption for each part of the level.

@onready var _health: ProgressBar = %Health
@onready var _enemies: Label = %Enemies
@onready var _caption_title: Label = %CaptionTitle
@onready var _caption_text: Label = %CaptionText
@onready var _caption_fade: AnimationPlayer = $CaptionFade
@onready var _wound_fade: AnimationPlayer = $WoundFade


func show_health(health: float, max_health: float) -> void:
	_health.max_value = max_health
	if health < _health.value:
		_wound_fade.stop()
		_wound_fade.play(&"fade")
	_health.value = health


func show_enemies(count: int) -> void:
	_enemies.text = str(count)


func announce(title: String, text: String) -> void:
	_caption_title.text = title
	_caption_text.text = text
	_caption_fade.stop()
	_caption_fade.play(&"fade")
