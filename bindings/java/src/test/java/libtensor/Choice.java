package libtensor;

import java.nio.file.Path;

/** Prints the platform that the jar chooses on Linux, given a processor and a file of mappings. */
final class Choice {
  private Choice() {}

  public static void main(String[] arguments) {
    System.out.println(Platform.of("Linux", arguments[0], Path.of(arguments[1])));
  }
}
