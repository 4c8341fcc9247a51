<method name="get_value" qualifiers="const">
  <return type="Variant" />
  <param index="0" name="key" type="Variant" />
  <param index="1" name="default" type="Variant" default="null" />
  <description>The value in [member db] under [param key], or [param default] when there is none.</description>
</method>
<method name="set_value">
  <return type="void" />
  <param index="0" name="key" type="Variant" />
  <param index="1" name="value" type="Variant" />
  <description>Stores [param value] in [member db] under [param key].</description>
</method>
<method name="send_event" qualifiers="vararg">
  <return type="void" />
  <param index="0" name="name" type="Variant" />
  <param index="1" name="payload" type="Variant" default="null" />
  <description>Offers the event [param name] to the active states' transitions. The state that it leads to can read [param payload] as [code]fsm.payload[/code].[br][br]A name that no transition knows gets one warning. A stopped machine ignores events. To send one from a signal, see [method relay_event].</description>
</method>
<method name="relay_event" qualifiers="vararg">
  <return type="void" />
  <description>Sends an event when a signal is emitted. Its last argument is the event's name, and those before it are the payload: one as itself, several as an array.[br][br]In the editor, connect a signal to this method and add the name as an extra call argument. In code, write [code]sensor.target_entered.connect(fsm.relay_event.bind("seen"))[/code].</description>
</method>
