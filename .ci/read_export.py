"""Reads an exported schematic with nbtlib, which shares no code with dust-scan."""
import subprocess
import sys
import tempfile

import nbtlib

with tempfile.TemporaryDirectory() as folder:
    source, exported = f"{folder}/source.schematic", f"{folder}/exported.schematic"
    build = nbtlib.load("testworlds/piston-door.schematic")
    chest = nbtlib.parse_nbt('{id: "Chest", x: 0, y: 3, z: 0, Items: [{id: 264s, Count: 7b, Slot: 2b}]}')
    build["TileEntities"] = nbtlib.List[nbtlib.Compound]([chest])
    build["Blocks"] = nbtlib.ByteArray([54 if index == 3 * 5 * 6 else block for index, block in enumerate(build["Blocks"])])
    build.save(source)
    subprocess.run([sys.argv[1], "place", source, "--to", "-100,10,200", "--turn", "90", "--export", exported], check=True)
    read = nbtlib.load(exported)

assert read.root_name == "Schematic" and read["Materials"] == "Alpha"
assert [read[side] for side in ("Width", "Height", "Length")] == [5, 4, 6] and isinstance(read["Width"], nbtlib.Short)
assert [read[f"WEOrigin{axis}"] for axis in "XYZ"] == [-100, 10, 200]
# A quarter turn takes the corner 0,0 to 4,0, and a piston that faces +x (5) to one that faces +z (3).
assert (read["Blocks"][4], read["Data"][4], read["Blocks"][3 * 6 * 5 + 4]) == (29, 3, 54)
(moved,) = read["TileEntities"]
assert [moved[axis] for axis in "xyz"] == [4, 3, 0] and moved["Items"] == chest["Items"]
print("nbtlib reads the export")
