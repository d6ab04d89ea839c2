# Runs the program DOOM as a user would, with no display.
set(scratch ${CMAKE_CURRENT_BINARY_DIR}/scratch)
file(REMOVE_RECURSE ${scratch})
file(MAKE_DIRECTORY ${scratch})
unset(ENV{DISPLAY})
unset(ENV{WAYLAND_DISPLAY})
set(ENV{SDL_VIDEODRIVER} dummy)

# expect(STATUS PATTERN ARGUMENTS...) leaves what was printed in `output`.
function(expect status pattern)
  execute_process(COMMAND ${DOOM} ${ARGN} WORKING_DIRECTORY ${scratch}
                  RESULT_VARIABLE result OUTPUT_VARIABLE output ERROR_VARIABLE output)
  if(NOT result MATCHES "^(${status})$" OR NOT output MATCHES "${pattern}")
    message(FATAL_ERROR "doom ${ARGN} gave status ${result} and:\n${output}")
  endif()
  set(output "${output}" PARENT_SCOPE)
endfunction()

# `header` is a PNG's width, height, depth and colour type, in hex.
function(expect_png name header)
  file(READ ${scratch}/${name} found OFFSET 16 LIMIT 10 HEX)
  if(NOT found STREQUAL header)
    message(FATAL_ERROR "${name} has the header ${found}")
  endif()
endfunction()

expect(0 "-timedemo DEMO" --help)
expect(2 "-bogus is not a flag" -bogus)
expect(1 "absent.wad: No such file" -iwad absent.wad)
file(WRITE ${scratch}/Zipped.WAD "PK and so on")
expect(1 "Zipped.WAD: a zip" -iwad zipped.wad)

# The folders of the environment come before any that the system has.
file(WRITE ${scratch}/wads/DOOM2.WAD "")
block()
  set(original "$ENV{DOOMWADDIR}")
  set(ENV{DOOMWADDIR} ${scratch}/wads)
  expect(1 "wads/DOOM2.WAD: not a WAD")
  set(ENV{DOOMWADDIR} "${original}")
endblock()

set(doom2 -iwad FreeDoom2.WAD -headless)
expect("0|1" "" ${doom2} -warp 1)
if(output MATCHES "No such file")
  message("Skipped: the rest needs Freedoom")
  return()
endif()

expect(0 "saved tic [0-9]+ as doom.png\ntimed [0-9]+ gametics in [0-9]+ realtics \\([0-9.]+ fps\\)\n$")
expect_png(doom.png 00000140000000c80803)

expect(1 "MAP77" ${doom2} -warp 77)
expect(1 "absent: there is no demo" ${doom2} -timedemo absent)
expect(0 "" ${doom2} -warp 2 -record Mine -geometry 1366x768 -detail potato -shot 5 wide.png)
expect_png(wide.png 00000556000003000803)
expect(0 "timed 5 gametics" ${doom2} -timedemo mine -trace trace.tsv)
file(STRINGS ${scratch}/trace.tsv rows REGEX "^5\t0\t2\t5\t")
if(NOT rows)
  message(FATAL_ERROR "the trace lacks tic 5 of map 2")
endif()
expect(1 "ended after 5 tics" ${doom2} -playdemo mine.lmp -shot 6 late.png)

file(WRITE ${scratch}/views.tsv "map\tx\ty\tviewz\tangle\r\n1\t0\t0\t2686976\t0\r\n")
expect(0 "crc_view\n1\t0\t0\t2686976\t0\t[0-9a-f]+\n$" ${doom2} -views views.tsv -shot 1 view.png)
expect_png(view.png 00000140000000a80803)
