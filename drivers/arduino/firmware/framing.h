// The frame around every message: 00 COBS(payload, CRC-32) 00.

#pragma once

#include <Arduino.h>

// As zlib computes it.
inline uint32_t crc32(const void* data, uint8_t size) {
  const uint8_t* bytes = static_cast<const uint8_t*>(data);
  uint32_t crc = 0xFFFFFFFF;
  while (size--) {
    crc ^= *bytes++;
    for (uint8_t bit = 0; bit < 8; bit++) crc = crc & 1 ? crc >> 1 ^ 0xEDB88320 : crc >> 1;
  }
  return ~crc;
}

// What lies between two delimiters. Below 254 bytes, COBS adds one byte in front and replaces it,
// and each zero, by the distance to the next zero or the end. So it works in place.
template <typename Payload>
struct Piece {
  uint8_t firstDistance;
  Payload payload;
  uint32_t crc;

  void seal() {
    crc = crc32(&payload, sizeof payload);
    firstDistance = 0;
    uint8_t nextZero = sizeof *this;
    for (uint8_t at = sizeof *this; at-- > 0;) {
      if (bytes()[at] != 0) continue;
      bytes()[at] = nextZero - at;
      nextZero = at;
    }
  }

  // Undoes `seal` on bytes that hold no zero, and returns whether they were intact.
  bool unseal() {
    uint16_t at = 0;
    while (at < sizeof *this) {
      const uint8_t distance = bytes()[at];
      bytes()[at] = 0;
      at += distance;
    }
    return at == sizeof *this && crc == crc32(&payload, sizeof payload);
  }

  uint8_t* bytes() { return reinterpret_cast<uint8_t*>(this); }
};

// Queues the whole frame, or returns false if that would mean waiting.
template <typename Payload>
bool sendFrame(const Payload& payload) {
  constexpr uint8_t DELIMITER = 0;
  constexpr int FRAME_BYTES = sizeof(Piece<Payload>) + 2 * sizeof DELIMITER;
  static_assert(FRAME_BYTES < SERIAL_TX_BUFFER_SIZE, "This frame could never be sent.");
  if (Serial.availableForWrite() < FRAME_BYTES) return false;

  Piece<Payload> piece;
  piece.payload = payload;
  piece.seal();
  Serial.write(DELIMITER);
  Serial.write(piece.bytes(), sizeof piece);
  Serial.write(DELIMITER);
  return true;
}

enum class Decoded : uint8_t { NOTHING, PAYLOAD, BAD_FRAME };

// Recovers payloads of one size from any stream of bytes.
template <typename Payload>
class FrameDecoder {
 public:
  Decoded feed(uint8_t byte) {
    if (byte != 0) {
      if (size_ < sizeof piece_) piece_.bytes()[size_] = byte;
      if (size_ <= sizeof piece_) size_++;
      return Decoded::NOTHING;
    }
    if (size_ == 0) return Decoded::NOTHING;
    const bool intact = size_ == sizeof piece_ && piece_.unseal();
    size_ = 0;
    return intact ? Decoded::PAYLOAD : Decoded::BAD_FRAME;
  }

  // Valid from a PAYLOAD until the next byte is fed.
  const Payload& payload() const { return piece_.payload; }

 private:
  Piece<Payload> piece_;
  uint8_t size_ = 0;  // Stops at one too many.
};
