<?xml version="1.0" encoding="UTF-8"?>
<!-- Highlighting for CUDA: its own words, then the rules of C++. -->
<language name="CUDA" version="1" kateversion="5.0" section="Sources" extensions="*.cu;*.cuh">
  <highlighting>
    <list name="keywords">
      <item>__global__</item><item>__device__</item><item>__host__</item>
      <item>__shared__</item><item>__constant__</item><item>__restrict__</item>
      <item>__launch_bounds__</item><item>__forceinline__</item><item>__align__</item>
      <item>__syncthreads</item><item>__syncwarp</item>
    </list>
    <list name="types">
      <item>dim3</item><item>float2</item><item>float4</item><item>int4</item>
    </list>
    <contexts>
      <context name="Normal" attribute="Normal Text" lineEndContext="#stay">
        <keyword attribute="Keyword" context="#stay" String="keywords"/>
        <keyword attribute="Data Type" context="#stay" String="types"/>
        <IncludeRules context="##C++"/>
      </context>
    </contexts>
    <itemDatas>
      <itemData name="Normal Text" defStyleNum="dsNormal"/>
      <itemData name="Keyword" defStyleNum="dsKeyword"/>
      <itemData name="Data Type" defStyleNum="dsDataType"/>
    </itemDatas>
  </highlighting>
</language>
