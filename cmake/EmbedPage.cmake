# cmake -DFOLDER=... -DOUTPUT=... -P EmbedPage.cmake
# Puts the style sheets and scripts that FOLDER/page.html names inside it, and writes it as C.
cmake_minimum_required(VERSION 3.20)

file(READ "${FOLDER}/page.html" page)

function(inline element reference)
  while(page MATCHES "${reference}")
    file(READ "${FOLDER}/${CMAKE_MATCH_1}" content)
    string(REPLACE "${CMAKE_MATCH_0}" "<${element}>\n${content}</${element}>" page "${page}")
  endwhile()
  set(page "${page}" PARENT_SCOPE)
endfunction()

inline(style [[<link rel="stylesheet" href="([^"]+)">]])
inline(script [[<script src="([^"]+)"></script>]])

# An array, since C promises string literals of only 4,095 characters.
string(HEX "${page}" digits)
string(REGEX REPLACE ".." "0x\\0,\n" bytes "${digits}")
file(WRITE "${OUTPUT}" "const unsigned char page_template[] = {\n${bytes}0};\n")
