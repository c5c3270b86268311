package libtensor;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.AclEntry;
import java.nio.file.attribute.AclEntryFlag;
import java.nio.file.attribute.AclEntryPermission;
import java.nio.file.attribute.AclEntryType;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.UserPrincipal;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A temporary folder to load libraries from, which no other user can write to. Closing removes it.
 * What has to stay, as a loaded library does on Windows, is removed when a later one is made.
 */
final class PrivateFolder implements AutoCloseable {
  private static final String PREFIX = "libtensor-java-";
  private static final Pattern NAME = Pattern.compile(PREFIX + "(\\d{1,18})-\\d+");

  /** Marks a folder that stays only because the system refused to delete it. */
  private static final String CLOSED = "closed";

  /** A JVM in another container looks dead from here, so it gets this long to finish loading. */
  private static final Duration GRACE = Duration.ofMinutes(1);

  private record Attribute(String name, Object value) implements FileAttribute<Object> {}

  private final Path path;
  private String kept;

  private PrivateFolder(Path path) {
    this.path = path;
  }

  static PrivateFolder createIn(Path parent) throws IOException {
    String prefix = PREFIX + ProcessHandle.current().pid() + "-";
    // Java makes it private by itself on Unix, but on Windows lets it inherit its parent's rights.
    Path path =
        Platform.IS_WINDOWS
            ? Files.createTempDirectory(parent, prefix, onlyFor(ownerOfNewFiles(parent, prefix)))
            : Files.createTempDirectory(parent, prefix);
    for (String name : namesIn(parent)) {
      if (isAbandoned(name, path)) {
        remove(parent.resolve(name), null);
      }
    }
    return new PrivateFolder(path);
  }

  Path resolve(String name) {
    return path.resolve(name);
  }

  /** Spares a file, if it is there, from {@link #close}. */
  void keepUntilExit(String name) {
    if (!Files.exists(resolve(name))) {
      return;
    }
    try {
      path.toFile().deleteOnExit();
      resolve(name).toFile().deleteOnExit();
      kept = name;
    } catch (IllegalStateException | LinkageError alreadyExiting) {
      // Then closing is the last chance to remove it.
    }
  }

  @Override
  public void close() {
    try {
      if (!remove(path, kept)) {
        Files.createFile(resolve(CLOSED));
      }
    } catch (IOException e) {
      // Unmarked, it is removed as a killed JVM's is.
    }
  }

  /** The user's name would not do: a service's is often not that of its account. */
  private static UserPrincipal ownerOfNewFiles(Path parent, String prefix) throws IOException {
    Path sample = Files.createTempDirectory(parent, prefix);
    try {
      return Files.getOwner(sample);
    } finally {
      Files.delete(sample);
    }
  }

  private static FileAttribute<?> onlyFor(UserPrincipal user) {
    AclEntry entry =
        AclEntry.newBuilder()
            .setType(AclEntryType.ALLOW)
            .setPrincipal(user)
            .setPermissions(AclEntryPermission.values())
            .setFlags(AclEntryFlag.FILE_INHERIT)
            .build();
    return new Attribute("acl:acl", List.of(entry));
  }

  /** Tells whether a neighbour of our folder is this user's, and closed or left by a killed JVM. */
  private static boolean isAbandoned(String name, Path ours) {
    Matcher parts = NAME.matcher(name);
    if (!parts.matches()) {
      return false;
    }
    Path folder = ours.resolveSibling(name);
    try {
      return Files.isDirectory(folder, LinkOption.NOFOLLOW_LINKS)
          && Files.getOwner(folder, LinkOption.NOFOLLOW_LINKS).equals(Files.getOwner(ours))
          && (Files.exists(folder.resolve(CLOSED))
              || ProcessHandle.of(Long.parseLong(parts.group(1))).isEmpty() && isOld(folder));
    } catch (IOException anothersOrAlreadyRemoved) {
      return false;
    }
  }

  private static boolean isOld(Path folder) throws IOException {
    return Files.getLastModifiedTime(folder).toInstant().isBefore(Instant.now().minus(GRACE));
  }

  /** Tells whether all files but the spared one have gone. The mark goes last. */
  private static boolean remove(Path folder, String spared) {
    boolean isEmptied = true;
    for (String name : namesIn(folder)) {
      if (!name.equals(spared) && !name.equals(CLOSED)) {
        isEmptied &= new File(folder.toFile(), name).delete();
      }
    }
    if (isEmptied) {
      new File(folder.toFile(), CLOSED).delete();
      folder.toFile().delete();
    }
    return isEmptied;
  }

  private static String[] namesIn(Path folder) {
    return Objects.requireNonNullElse(folder.toFile().list(), new String[0]);
  }
}
