// What each board's pins can do, so that the compiler can check the pin table.

#pragma once

#include <Arduino.h>

struct MotorPins {
  uint8_t pwm, in1, in2;
};

struct EncoderPins {
  uint8_t a, b;
};

struct SonarPins {
  uint8_t trigger, echo;
};

#if defined(__AVR_ATmega328P__)

constexpr uint8_t TIMER1_A_PIN = 9, TIMER1_B_PIN = 10;
constexpr bool canInterrupt(uint8_t pin) { return pin <= A5; }

#elif defined(__AVR_ATmega2560__)

constexpr uint8_t TIMER1_A_PIN = 11, TIMER1_B_PIN = 12;
constexpr bool canInterrupt(uint8_t pin) {
  return (10 <= pin && pin <= 13) || (50 <= pin && pin <= 53) || (A8 <= pin && pin <= A15);
}

#else
#error "This sketch needs an Uno R3, a classic Nano or a Mega 2560. Select one of them."
#endif

constexpr bool canInterrupt(EncoderPins pins) {
  return canInterrupt(pins.a) && canInterrupt(pins.b);
}

constexpr bool canInterrupt(SonarPins pins) { return canInterrupt(pins.echo); }

template <typename Pins>
constexpr bool canInterrupt(const Pins* rows, uint8_t count) {
  return count == 0 || (canInterrupt(*rows) && canInterrupt(rows + 1, count - 1));
}

constexpr bool hasPwm(MotorPins pins) { return digitalPinHasPWM(pins.pwm); }

// How many wires of a part, or of the first `count` parts of a row, go to `pin`.
constexpr uint8_t wiresOn(uint8_t pin, uint8_t wire) { return pin == wire; }

constexpr uint8_t wiresOn(uint8_t pin, MotorPins pins) {
  return (pin == pins.pwm) + (pin == pins.in1) + (pin == pins.in2);
}

constexpr uint8_t wiresOn(uint8_t pin, EncoderPins pins) {
  return (pin == pins.a) + (pin == pins.b);
}

constexpr uint8_t wiresOn(uint8_t pin, SonarPins pins) {
  return (pin == pins.trigger) + (pin == pins.echo);
}

template <typename Pins>
constexpr uint8_t wiresOn(uint8_t pin, const Pins* rows, uint8_t count) {
  return count == 0 ? 0 : wiresOn(pin, *rows) + wiresOn(pin, rows + 1, count - 1);
}

constexpr bool isFree(uint8_t pin) {
  return 1 < pin && pin < NUM_DIGITAL_PINS && pin != LED_BUILTIN;
}

// Whether no pin has two wires, and none that is reserved or missing has one.
constexpr bool wiresFit(uint8_t (*rigWiresOn)(uint8_t), uint16_t pin = 0) {
  return pin > 0xFF || (rigWiresOn(pin) <= isFree(pin) && wiresFit(rigWiresOn, pin + 1));
}

#define PIN_CLASH "pins.h: a pin is used twice, is 0, 1 or 13, or is not a digital pin. Move it."
#define PIN_WITHOUT_PWM "pins.h: a motor's first pin cannot do PWM. Move it to one that can."
#define PIN_WITHOUT_INTERRUPT \
  "pins.h: an encoder or echo pin has no interrupt. On a Mega, use 10-12, 50-53 or A8-A15."
