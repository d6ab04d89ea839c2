// Names that Doom-family engines define before they include anything of ours.
#pragma once

#define FRACBITS 16
#define FRACUNIT (1 << FRACBITS)
#define FINEANGLES 8192
#define ANG45 0x20000000
#define ANG90 0x40000000
#define ANG180 0x80000000
#define ANGLE_MAX 0xffffffff
#define SCREENWIDTH 320
#define SCREENHEIGHT 200
#define TICRATE 35
#define LIGHTLEVELS 16
#define NUMCOLORMAPS 32
#define FUZZTABLE 50
#define PI 3.141592657
#define SHORT(x) ((short)(x))
#define LONG(x) ((int)(x))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define BETWEEN(low, high, x) MAX(low, MIN(x, high))
#define arrlen(array) (sizeof(array) / sizeof(*(array)))

#undef min
#undef max
#define min(a, b) MIN(a, b)
#define max(a, b) MAX(a, b)
#define near
#define far
#define huge
#define small char
#define boolean int

// As Qt, on which map editors are built, defines them.
#define emit
#define signals public
#define slots

// As a macro, `byte` would break the standard library itself.
typedef unsigned char byte;
typedef unsigned short word;
typedef int fixed;
typedef int fixed_t;
typedef unsigned angle_t;
