// Two servos on Timer 1, whose pulses no interrupt can disturb.

#pragma once

#include <Arduino.h>

#include "pins.h"

class Servos {
 public:
  void begin() {
    for (uint8_t pin : SERVO_PINS) pinMode(pin, OUTPUT);
    TCCR1B = 0;
    TCCR1A = bit(WGM11);  // Fast PWM up to ICR1, at an eighth of the clock.
    TCCR1B = bit(WGM13) | bit(WGM12);
    ICR1 = PERIOD_US * TICKS_PER_US - 1;
    TCCR1B |= bit(CS11);
  }

  // A width of 0 or less ends the pulses.
  void set(uint8_t servo, int16_t widthUs) {
    widthsUs_[servo] = widthUs > 0 ? constrain(widthUs, SHORTEST_US, LONGEST_US) : 0;
  }

  int16_t widthUs(uint8_t servo) const { return widthsUs_[servo]; }

  // Changes the timer only between pulses. One cut short would throw the arm to its end stop.
  void poll() {
    const uint16_t phaseUs = TCNT1 / TICKS_PER_US;
    if (phaseUs < LONGEST_US + MARGIN_US || phaseUs > PERIOD_US - MARGIN_US) return;
    uint8_t control = bit(WGM11);
    for (uint8_t servo = 0; servo < 2; servo++) {
      if (widthsUs_[servo] == 0) continue;
      const bool onA = SERVO_PINS[servo] == TIMER1_A_PIN;
      (onA ? OCR1A : OCR1B) = widthsUs_[servo] * TICKS_PER_US - 1;
      control |= onA ? bit(COM1A1) : bit(COM1B1);
    }
    TCCR1A = control;
  }

 private:
  static constexpr uint16_t TICKS_PER_US = clockCyclesPerMicrosecond() / 8;
  static constexpr uint16_t PERIOD_US = 20000;
  static constexpr uint16_t MARGIN_US = 200;
  static constexpr int16_t SHORTEST_US = 500, LONGEST_US = 2500;

  int16_t widthsUs_[2];
};
