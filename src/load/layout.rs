//! Finding a world's region files, from any of the paths by which people name it.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use super::chunk::ChunkView;
use super::region::{self, RegionReader};
use super::{Cause, FileError};
use crate::block::{Dimension, RegionPos};

/// Each other dimension's folder, and the suffix of the separate world that Bukkit keeps it in.
const DIMENSIONS: [(Dimension, &str, &str); 2] =
    [(Dimension::Nether, "DIM-1", "_nether"), (Dimension::End, "DIM1", "_the_end")];

#[derive(Default)]
pub struct Layout {
    pub regions: BTreeMap<(Dimension, RegionPos), PathBuf>,
    /// The one region whose inputs are wanted, if the path named a region file.
    pub only: Option<RegionPos>,
    pub anvil_files: usize,
    /// `.mcr` files that the game would never open, because of their names.
    pub misnamed: Vec<PathBuf>,
}

fn children(folder: &Path) -> Result<Vec<PathBuf>, FileError> {
    let listed = fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = listed.map_err(|error| Cause::from(error).in_file(folder))?;
    paths.sort();
    Ok(paths)
}

fn is_named(path: &Path, name: &str) -> bool {
    path.file_name().is_some_and(|own| own.eq_ignore_ascii_case(name))
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

fn child(folder: &Path, name: &str) -> Result<Option<PathBuf>, FileError> {
    Ok(children(folder)?.into_iter().find(|path| is_named(path, name) && path.is_dir()))
}

/// The path in a form that ends in its own name, as `.` and `..` do not.
fn named(path: &Path) -> PathBuf {
    if path.file_name().is_some() {
        path.to_owned()
    } else {
        path.canonicalize().unwrap_or_else(|_| path.to_owned())
    }
}

pub fn parent(path: &Path) -> PathBuf {
    let path = named(path);
    named(path.parent().map_or(&path, |parent| if parent == "" { Path::new(".") } else { parent }))
}

fn dimension_of(folder: &Path) -> Dimension {
    let folder = if is_named(folder, "region") { parent(folder) } else { folder.to_owned() };
    DIMENSIONS
        .iter()
        .find(|(_, name, _)| is_named(&folder, name))
        .map_or(Dimension::Overworld, |found| found.0)
}

impl Layout {
    pub fn of_folder(given: &Path) -> Result<Layout, FileError> {
        let mut folder = named(given);
        if is_named(&folder, "region") && child(&folder, "region")?.is_none() {
            folder = parent(&folder);
        }
        let mut layout = Layout::default();
        let own = dimension_of(&folder);
        layout.add_dimension(own, &folder)?;
        for (dimension, name, suffix) in DIMENSIONS.into_iter().filter(|_| own == Dimension::Overworld) {
            let mut bukkit = folder.components().collect::<PathBuf>().into_os_string();
            bukkit.push(suffix);
            // Bukkit moves a dimension out when it first runs, and never looks at the old place again.
            let moved = if Path::new(&bukkit).is_dir() { child(Path::new(&bukkit), name)? } else { None };
            if let Some(found) = moved.or(child(&folder, name)?) {
                layout.add_dimension(dimension, &found)?;
            }
        }
        if layout.regions.is_empty() {
            return Err(Cause::unsupported(layout.what_it_holds(given)?).in_file(given));
        }
        Ok(layout)
    }

    /// One region file, with its neighbours at hand for the circuits that leave it.
    pub fn of_region_file(path: &Path) -> Result<Layout, FileError> {
        let folder = parent(path);
        let (mut layout, dimension) = (Layout::default(), dimension_of(&folder));
        let pos = match region::parse_name(path) {
            Some((pos, _)) => pos,
            None => claimed_region(path).map_err(|cause| cause.in_file(path))?,
        };
        layout.add_regions(dimension, &folder)?;
        layout.misnamed.clear();
        layout.regions.insert((dimension, pos), path.to_owned());
        layout.only = Some(pos);
        Ok(layout)
    }

    /// Region files are also taken from the folder itself, as when they were copied out loose.
    fn add_dimension(&mut self, dimension: Dimension, folder: &Path) -> Result<(), FileError> {
        self.add_regions(dimension, child(folder, "region")?.as_deref().unwrap_or(folder))
    }

    fn add_regions(&mut self, dimension: Dimension, folder: &Path) -> Result<(), FileError> {
        for path in children(folder)? {
            let hidden = path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
            match region::parse_name(&path) {
                Some((pos, extension)) if extension == "mcr" => {
                    self.misnamed.extend(self.regions.insert((dimension, pos), path))
                }
                Some((_, extension)) if extension == "mca" => self.anvil_files += 1,
                _ if has_extension(&path, "mcr") && !hidden => self.misnamed.push(path),
                _ => {}
            }
        }
        Ok(())
    }

    fn what_it_holds(&self, folder: &Path) -> Result<String, FileError> {
        let entries = children(folder)?;
        let alpha_chunk = |path: &PathBuf| {
            has_extension(path, "dat")
                && path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"c."))
        };
        let inside = |path: &PathBuf| children(path).unwrap_or_default();
        let short_name = |path: &&PathBuf| path.file_name().is_some_and(|name| name.len() <= 2);
        let holds = if self.anvil_files > 0 {
            "an Anvil world (.mca), from release 1.2 or later, which is not supported yet".to_owned()
        } else if entries
            .iter()
            .filter(short_name)
            .flat_map(inside)
            .flat_map(|path| inside(&path))
            .any(|path| alpha_chunk(&path))
        {
            "an Alpha world, with one file for each chunk; opening it in Beta 1.3 or later converts it"
                .to_owned()
        } else if let Some(path) = self.misnamed.first() {
            format!(
                "only some that are not named r.x.z.mcr, such as {}; give one of those as the path",
                path.display()
            )
        } else if entries.is_empty() {
            "nothing".to_owned()
        } else {
            let names: Vec<_> = entries
                .iter()
                .filter_map(|path| path.file_name())
                .take(5)
                .map(|name| name.to_string_lossy())
                .collect();
            format!("{}{}", names.join(", "), if entries.len() > names.len() { " and more" } else { "" })
        };
        Ok(format!("no McRegion (.mcr) files here; the folder holds {holds}"))
    }
}

/// Where a renamed region file belongs, going by its first readable chunk.
fn claimed_region(path: &Path) -> Result<RegionPos, Cause> {
    let mut file = File::open(path)?;
    let slots = region::read_slots(&mut file, RegionPos { x: 0, z: 0 }).unwrap_or_default();
    let (mut reader, mut claimed) = (RegionReader::default(), None);
    for slot in slots.chunks(1) {
        reader.read(&mut file, slot, |_, nbt| {
            claimed = nbt.and_then(ChunkView::parse).ok().and_then(|view| view.claimed)
        });
        if let Some(chunk) = claimed.filter(|chunk| chunk.region().within_world()) {
            return Ok(chunk.region());
        }
    }
    Err(Cause::unsupported("not a schematic, a level.dat or a McRegion file"))
}
