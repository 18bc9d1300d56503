// Encoders and switches.

#pragma once

#include <Arduino.h>
#include <util/atomic.h>

#include "wiring_rules.h"

// A pulled-up pin that an interrupt can afford to read: digitalRead takes several microseconds.
class Input {
 public:
  void begin(uint8_t pin) {
    pinMode(pin, INPUT_PULLUP);
    port_ = portInputRegister(digitalPinToPort(pin));
    mask_ = digitalPinToBitMask(pin);
  }

  bool isHigh() const { return *port_ & mask_; }

 private:
  volatile uint8_t* port_;
  uint8_t mask_;
};

inline void interruptOnChange(uint8_t pin) {
  *digitalPinToPCMSK(pin) |= bit(digitalPinToPCMSKbit(pin));
  PCICR |= bit(digitalPinToPCICRbit(pin));
}

// Counts all four edges, upward when A leads B.
class Encoder {
 public:
  void begin(EncoderPins pins) {
    a_.begin(pins.a);
    b_.begin(pins.b);
    interruptOnChange(pins.a);
    interruptOnChange(pins.b);
    phase_ = phase();
  }

  // Inlined, because a call would make the interrupt save a dozen more registers.
  __attribute__((always_inline)) void onPinChange() {
    const uint8_t now = phase();
    const uint8_t quarters = (now - phase_) & 3;
    if (quarters == 0) return;
    phase_ = now;
    // Two edges come together only at speed, when the shaft cannot have turned back.
    if (quarters != 2) direction_ = 2 - quarters;
    count_ += quarters == 2 ? 2 * direction_ : direction_;
  }

  uint16_t count() const {
    uint16_t count;
    ATOMIC_BLOCK(ATOMIC_RESTORESTATE) { count = count_; }
    return count;
  }

 private:
  // The quarter of the cycle: 0 to 3 as A rises, B rises, and A falls.
  __attribute__((always_inline)) uint8_t phase() const {
    return (a_.isHigh() ? 1 : 0) ^ (b_.isHigh() ? 3 : 0);
  }

  Input a_, b_;
  uint8_t phase_;
  int8_t direction_;
  volatile uint16_t count_;
};

enum class Contact : uint8_t { NORMALLY_OPEN, NORMALLY_CLOSED };

// A debounced switch to GND. Its count shows a press that began and ended between two samples.
class Switch {
 public:
  void begin(uint8_t pin, Contact contact) {
    input_.begin(pin);
    highWhenPressed_ = contact == Contact::NORMALLY_CLOSED;
  }

  void poll(uint32_t nowUs) {
    const bool touching = input_.isHigh() == highWhenPressed_;
    if (touching != touching_) changedUs_ = nowUs;
    touching_ = touching;
    if (touching == pressed_ || nowUs - changedUs_ < DEBOUNCE_US) return;
    pressed_ = touching;
    presses_ += touching;
  }

  bool isPressed() const { return pressed_; }
  uint8_t presses() const { return presses_; }

 private:
  static constexpr uint32_t DEBOUNCE_US = 5000;

  Input input_;
  bool highWhenPressed_;
  bool touching_;
  bool pressed_;
  uint8_t presses_;
  uint32_t changedUs_;
};
