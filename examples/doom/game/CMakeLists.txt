add_library(doom_game STATIC geometry.cpp)
target_link_libraries(doom_game PUBLIC doom_wad)
doom_portable(doom_game)
