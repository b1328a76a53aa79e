package dev.merlon.backup;

import dev.merlon.platform.crypto.Key;
import dev.merlon.platform.embedded.DatabaseAccess;
import dev.merlon.platform.embedded.StartupRefusal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.Optional;
import org.springframework.core.env.Environment;

/** The master key that the server would start with, under the same settings. */
final class GivenKey {
    /** What the proof in the table {@code installation} is sealed for. */
    private static final String PROOF = "master key";

    private GivenKey() {}

    /** Where it is read from, in words. */
    static String source(Environment settings) {
        return file(settings).map(Path::toString).orElse("MERLON_MASTER_KEY");
    }

    static void requireThatOf(Manifest manifest, Environment settings) throws IOException {
        Optional<Path> file = file(settings).filter(Files::exists);
        String key = file.isPresent() ? Files.readString(file.get()).strip() : setting(settings);
        String remedy = "Set MERLON_MASTER_KEY to the key that the server had at " + manifest.takenAt()
                + DatabaseAccess.dataFolder(settings)
                        .map(folder -> ", or copy its file master-key into " + folder)
                        .orElse("")
                + ". Nothing was restored.";
        if (key.isEmpty()) {
            throw new StartupRefusal("No master key is given, and a backup does not hold its own.", remedy);
        }
        if (!opens(key, manifest.masterKeyProof())) {
            throw new StartupRefusal(
                    "The master key (" + source(settings) + ") is not the one that this backup needs.", remedy);
        }
    }

    private static boolean opens(String key, String proof) {
        try {
            Base64.Decoder base64 = Base64.getDecoder();
            return new Key(base64.decode(key)).open(base64.decode(proof), PROOF).isPresent();
        } catch (IllegalArgumentException malformed) {
            return false;
        }
    }

    private static String setting(Environment settings) {
        return settings.getProperty("merlon.master-key", "").strip();
    }

    private static Optional<Path> file(Environment settings) {
        return DatabaseAccess.dataFolder(settings)
                .filter(folder -> setting(settings).isEmpty())
                .map(folder -> folder.resolve("master-key"));
    }
}
