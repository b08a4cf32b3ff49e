// case: an id on an override
@id(7) override gain = 1.0;

// case: an id on a constant
@id(7) const gain = 1.0; // error: attribute

// case: one id twice
@id(7) override gain = 1.0;
@id(7) override bias = 0.0; // error: attribute
