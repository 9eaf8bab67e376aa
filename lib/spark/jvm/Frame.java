package zebra;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.Serializable;
import java.nio.charset.StandardCharsets;

/** A message to or from Node. frames.ts draws the layout, and says what each kind holds. */
public class Frame implements Serializable {
  public static final int RUN = 1;
  public static final int FETCH = 2;
  public static final int STOP = 3;
  public static final int DROP = 4;
  public static final int READY = 5;
  public static final int REPORT = 6;
  public static final int CHUNK = 7;
  public static final int ENDED = 8;
  public static final int STAGE = 9;
  public static final int TASKS = 10;
  public static final int START = 11;
  public static final int RETRY = 12;

  public final int kind;
  public final int[] numbers;
  public final byte[] bytes;

  public Frame(int kind, int[] numbers, byte[] bytes) {
    this.kind = kind;
    this.numbers = numbers;
    this.bytes = bytes;
  }

  public static Frame ofText(int kind, int[] numbers, String text) {
    return new Frame(kind, numbers, text.getBytes(StandardCharsets.UTF_8));
  }

  public static Frame read(DataInputStream input) throws IOException {
    int kind = input.readInt();
    int[] numbers = new int[input.readInt()];
    byte[] bytes = new byte[input.readInt()];
    for (int i = 0; i < numbers.length; i++) numbers[i] = input.readInt();
    input.readFully(bytes);
    return new Frame(kind, numbers, bytes);
  }

  public void write(DataOutputStream output) throws IOException {
    output.writeInt(kind);
    output.writeInt(numbers.length);
    output.writeInt(bytes.length);
    for (int number : numbers) output.writeInt(number);
    output.write(bytes);
  }

  public String text() {
    return new String(bytes, StandardCharsets.UTF_8);
  }
}
