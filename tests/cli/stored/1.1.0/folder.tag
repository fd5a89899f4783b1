VKMR-1 scheme=bitcoin records=1 recursive (f) = 6ac3cccedcab20c2dbb90cb5436efa58c32a083b8f0ee0eef9a0048c08be34a6
