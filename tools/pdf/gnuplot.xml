<?xml version="1.0" encoding="UTF-8"?>
<!-- Highlighting for gnuplot scripts: commands, strings, numbers and comments. -->
<language name="gnuplot" version="1" kateversion="5.0" section="Scripts" extensions="*.gp">
  <highlighting>
    <list name="keywords">
      <item>set</item><item>unset</item><item>plot</item><item>load</item>
      <item>stats</item><item>do</item><item>for</item><item>using</item>
      <item>with</item>
    </list>
    <contexts>
      <context name="Normal" attribute="Normal Text" lineEndContext="#stay">
        <keyword attribute="Keyword" context="#stay" String="keywords"/>
        <RegExpr attribute="String" context="#stay" String="&quot;[^&quot;]*&quot;"/>
        <RegExpr attribute="Comment" context="#stay" String="#.*"/>
        <RegExpr attribute="Number" context="#stay" String="\b[0-9][0-9.]*"/>
      </context>
    </contexts>
    <itemDatas>
      <itemData name="Normal Text" defStyleNum="dsNormal"/>
      <itemData name="Keyword" defStyleNum="dsKeyword"/>
      <itemData name="String" defStyleNum="dsString"/>
      <itemData name="Comment" defStyleNum="dsComment"/>
      <itemData name="Number" defStyleNum="dsDecVal"/>
    </itemDatas>
  </highlighting>
</language>
