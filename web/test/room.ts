/** An OBJ file: a floor at 0, with walls 4 m from the origin on every side, and a spawn point that faces -Z. */
export const ROOM = `
v -4 0 -4\nv 4 0 -4\nv 4 0 4\nv -4 0 4\nv -4 5 -4\nv 4 5 -4\nv 4 5 4\nv -4 5 4
f 4 3 2 1\nf 1 2 6 5\nf 2 3 7 6\nf 3 4 8 7\nf 4 1 5 8
o spawn
v -1 0 1\nv 1 0 1\nv 0 0 -1
f 9 10 11
`;

/** The least x or z that the feet reach, with the default capsule's radius of 0.35 m. */
export const WALL = -3.65;
