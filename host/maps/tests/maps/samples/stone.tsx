<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="stone" tilewidth="2" tileheight="2" tilecount="4" columns="2">
 <image source="sheet.png" width="4" height="4"/>
 <tile id="0">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="1">
  <objectgroup draworder="index" id="2">
   <object id="1" x="0" y="0" width="1" height="2"/>
  </objectgroup>
 </tile>
 <tile id="2">
  <animation>
   <frame tileid="2" duration="100"/>
   <frame tileid="3" duration="250"/>
  </animation>
 </tile>
</tileset>
