<tileset name="stone" tilewidth="32" tileheight="32" tilecount="2" columns="2"><image source="stone.png" width="64" height="32"/><tile id="1" type="wall"/></tileset>
